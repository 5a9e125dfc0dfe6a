/* What stands behind the public struct sonde_trace. */
#ifndef TRACE_HANDLE_H
#define TRACE_HANDLE_H

#include <sonde/trace.h>

#include "symbols/disassembly.h"
#include "trace/jobs.h"
#include "trace/packet.h"

/* The blocks of one walker, each as if its last instruction were taken. */
struct known_ranges {
	uint32_t generation;
	ARRAY(struct sonde_trace_range) list;
};

struct sonde_trace {
	struct capture *capture;
	struct sf_listing *samples; /* or NULL; with it, the capture is empty */
	struct trace_jobs jobs;
	ARRAY(struct sonde_trace_source) sources;

	struct splitter byte_splitter;
	struct piece byte_piece;
	struct sonde_trace_bytes bytes;

	struct splitter packet_splitter;
	struct piece packet_piece;
	ARRAY(struct trace_parser *) parsers; /* by lane, while it goes on */
	struct trace_parser *parser;
	bool parser_finished;
	struct sonde_trace_packet packet;
	char packet_text[TRACE_PACKET_TEXT_BYTES];

	struct playback playback;
	ARRAY(struct known_ranges) known_ranges;
	ARRAY(struct sonde_trace_range) ranges;
	struct trace_tally gaps_seen;
	struct sonde_trace_batch batch;
	struct sonde_trace_event event;
	char event_text[400];

	struct disassembler *disassemblers[TRACE_JAZELLE];
	struct table described;
	struct arena descriptions;

	struct trace_tally tally;
	struct sonde_trace_totals totals;
	struct sonde_trace_problem problem;
	char problem_text[400];
};

/* Takes over the capture and its history's machine, also on failure. Returns 0 or -ENOMEM. */
int trace_handle_new(struct capture *capture, const struct trace_jobs *jobs,
		     struct sonde_trace **trace);

#endif
