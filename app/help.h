#ifndef APP_HELP_H
#define APP_HELP_H

/* Print --help on standard output, from the tables of options and keys. */
void help_print(void);

#endif
