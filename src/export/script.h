/* The parts of `script`, which prints samples in the layout of perf script. */
#ifndef EXPORT_SCRIPT_H
#define EXPORT_SCRIPT_H

#include <sonde/export.h>

#include "export/output.h"
#include "export/script_fields.h"
#include "profile/backtrace.h"

struct script {
	struct sonde_script_options options;
	struct field_choice choice;
	struct output *out;
	struct sites sites;

	struct samples stream;
	ARRAY(uint32_t) event_fields;
	int event_name_width;
	uint64_t time_base_ns; /* what relative times count from */
	bool has_time_base;
	struct tracepoints *tracepoints;
	bool tried_tracepoints;

	struct backtrace backtrace;
	struct buffer text;
	/* A frame's whole line is put together once, for each set of fields that is in use. */
	ARRAY(struct frame_cache) frame_caches;
	struct arena frame_texts;
};

/* Those that return an int return 0 or -ENOMEM. */

/* script_frames.c */
int script_print_call_graph(struct script *script, const struct observation *seen, uint32_t fields);
/* Prints what follows an address: its symbol, DSO and line. */
int script_print_place(struct script *script, struct site_range place, uint32_t fields);
void script_free_frames(struct script *script);

/* script_details.c */
int script_print_memory(struct script *script, const struct observation *seen, uint32_t fields);
int script_print_processor(struct script *script, const struct observation *seen, uint32_t fields);
/* The rest of a branch sample's line, after its flags. */
int script_print_branch(struct script *script, const struct observation *seen, uint32_t fields);
void script_print_flags(struct output *out, uint32_t flags);
void script_print_gap(struct output *out, const struct observation *seen);

/* script_sideband.c */
bool script_shows_sideband(const struct sonde_script_options *options, uint32_t type);
void script_print_sideband(struct output *out, const struct sideband *record);

#endif
