/* Functions as a picture or a comparison shows them: by name, whatever their address or build. */
#ifndef PROFILE_LABELS_H
#define PROFILE_LABELS_H

#include "base/buffer.h"
#include "profile/sites.h"

enum label_kind {
	LABEL_USER,
	LABEL_KERNEL,
	LABEL_INLINED,
	LABEL_UNNAMED, /* all of a module's code that has no symbol, as "[module]" */
	LABEL_THREAD,
	LABEL_MARKER, /* such as "[truncated]" */
};

enum label_match {
	LABELS_BY_MODULE, /* namesakes in different modules stay apart */
	LABELS_BY_NAME,
	LABELS_BY_STEM, /* also without the suffixes that a compiler gives its copies */
};

struct label {
	const char *name;
	const char *module; /* "" for a thread or a marker */
	enum label_kind kind;
};

#define LABEL_NONE UINT32_MAX

/* Set `match` and zero the rest. Labels may outlive the profiles that they came from. */
struct labels {
	enum label_match match;
	ARRAY(struct label) list;
	ARRAY(uint32_t) of_site; /* for the sites last given to labels_of_sites() */

	struct strpool names;
	struct table index;
	struct buffer text;
};

/* Finds or adds a label, and returns its number, or LABEL_NONE when out of memory. */
uint32_t labels_add(struct labels *labels, const char *name, const char *module,
		    enum label_kind kind);
/* Fills in `of_site`. Returns 0 or -ENOMEM. */
int labels_of_sites(struct labels *labels, const struct sites *sites);
void labels_free(struct labels *labels);

#endif
