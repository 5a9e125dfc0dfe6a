/* The state that the browser's keys change and its drawing shows. */
#ifndef BROWSE_BROWSER_H
#define BROWSE_BROWSER_H

#include "browse/canvas.h"
#include "browse/live.h"
#include "browse/outline.h"
#include "export/annotation.h"
#include "export/report_fields.h"
#include "profile/trust.h"

enum view {
	VIEW_OUTLINE,
	VIEW_CODE,
	VIEW_HELP,
	VIEW_TRUST,
	VIEW_COUNT
};

struct position {
	size_t selected; /* on a page of text, the first line in sight */
	size_t top;
	int shift_columns;
};

struct sonde_browser {
	struct sonde_input input;
	struct sonde_browser_options options;
	struct sonde_report_options report;
	struct report_fields fields;
	struct live *live; /* or NULL */
	struct sonde_profile *profile;
	struct trust trust;

	struct outline outline;
	struct annotator annotator;
	struct annotation code;
	const char *code_module; /* lives with `code` */
	struct hits hits;
	uint64_t code_peak; /* the weight of the hottest instruction */

	enum view view;
	enum view view_below; /* of a page of text */
	struct position positions[VIEW_COUNT];
	bool typing; /* a filter */
	bool frozen;
	struct sonde_error message; /* shown until the next key */

	/* As last drawn. */
	size_t page_rows, page_lines;
	int most_shift_columns; /* which brings the longest line's end into sight */
};

/* These return 0 or -ENOMEM. */

/* Ranks the profile again. A line that the user has moved to stays selected. */
int browser_refresh(struct sonde_browser *browser);
/* Gives the listing the samples of the present profile and event. */
int browser_count_code(struct sonde_browser *browser);
/* Also returns 1, to quit. */
int browser_handle_key(struct sonde_browser *browser, uint32_t key);

/* Draws the trust summary in short from a row on, and returns the row after it. */
int browser_draw_summary(const struct sonde_browser *browser, struct canvas *canvas, int row);
/* Draws the help or the whole summary between two rows. */
void browser_draw_page(struct sonde_browser *browser, struct canvas *canvas, int first, int end);
/* Draws the message, wrapped so that it ends at a row. */
void browser_draw_message(const struct sonde_browser *browser, struct canvas *canvas, int end);

#endif
