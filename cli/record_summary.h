/* What `sonde record` says of each file that it has written. */
#ifndef CLI_RECORD_SUMMARY_H
#define CLI_RECORD_SUMMARY_H

#include <sonde/recorder.h>

/* For the recorder's `file_done`. */
void record_print_summary(void *context, const struct sonde_recorder_summary *summary);

#endif
