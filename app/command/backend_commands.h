/* The commands that choose who filters, and how. A choice is the value of its enumeration. */
#ifndef APP_COMMAND_BACKEND_COMMANDS_H
#define APP_COMMAND_BACKEND_COMMANDS_H

#include "command/outcome.h"

struct outcome backend_choose(struct run_state *state, int is_cuda);
struct outcome backend_choose_transfer(struct run_state *state, int transfer);
struct outcome backend_choose_kernel(struct run_state *state, int kernel);

command_function command_set_block, command_step_block;
argument_check check_block;

#endif
