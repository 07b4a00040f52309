#ifndef APP_CLI_HELP_H
#define APP_CLI_HELP_H

/* Print --help on standard output, from the tables of options and keys. */
void help_print(void);

enum { HELP_COLUMN = 24, LINE_COLUMNS = 80 };

/* Print `text` at HELP_COLUMN of a line of which `used` columns are filled, or of the next line if
 * they are too many. It is wrapped to LINE_COLUMNS. */
void help_describe(int used, const char *text);

#endif
