/* The commands. Each takes its own name as argv[0] and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int command_info(int argc, char **argv);
int command_record(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_decode(int argc, char **argv);
int command_export(int argc, char **argv);
int command_report(int argc, char **argv);
int command_annotate(int argc, char **argv);
int command_top(int argc, char **argv);
int command_script(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_list(int argc, char **argv);
int command_stat(int argc, char **argv);
int command_version(int argc, char **argv);

#endif
