/* Showing a browser until the user, a signal or the end of its source says otherwise. */
#ifndef CLI_BROWSE_H
#define CLI_BROWSE_H

#include <sonde/browser.h>

struct session {
	struct sonde_browser *browser;
	bool on_screen;	  /* otherwise each update is printed */
	size_t text_rows; /* of those */
	int delay_ms;	  /* between updates; zero for none */
	int end_fd;	  /* ends the session when it can be read; or -1 */
	int output_fd;	  /* has text to hold until the screen is closed; or -1 */

	int signal; /* set to the one that ended the session */
	bool source_ended;
};

/* Returns 0 or a negative errno. The caller ends the holding of output. */
int session_run(struct session *session, struct sonde_error *error);
/* Ends the process as the session's signal would have, unless there was none or it was Ctrl-C. */
void session_pass_on_signal(const struct session *session);

/* Whether to use the screen. If it was `asked` for and cannot be had, a warning says why. */
bool browse_is_possible(bool asked);
/* The same for a report, some of whose options mean text. */
bool browse_suits(const struct sonde_report_options *report, bool asked);
/* Returns the exit status. */
int browse_recording(const struct sonde_input *input, const struct sonde_report_options *report);

#endif
