/* What the parts of the event parser share. Only they include this. */
#ifndef EVENTS_PARSER_H
#define EVENTS_PARSER_H

#include "events/list.h"

#define WORD_BYTES 256

struct parser {
	struct event_list *list;
	struct backend *backend;
	const char *text;
	const char *at;
	struct sonde_error *error;
};

/* The search for the known name that is nearest to a mistyped one. Start with only `typed`. */
struct nearest {
	const char *typed;
	char name[WORD_BYTES]; /* empty while nothing is near */
	size_t distance;
};

void nearest_consider(struct nearest *nearest, const char *name);

/* These describe a mistake at a place in the text, and return -EINVAL. */
PRINTF_LIKE(3)
int parser_mistake(struct parser *parser, const char *place, const char *format, ...);
int parser_unknown(struct parser *parser, const char *place, const char *kind,
		   const struct nearest *nearest);

/* Takes the text up to one of the stops, or the end. Returns 0, or -EINVAL if it is too long. */
int parser_word(struct parser *parser, const char *stops, char word[WORD_BYTES]);
bool parser_skip(struct parser *parser, char expected);
/* Reads a whole decimal or 0x number. */
bool parse_number(const char *word, uint64_t *value);
/* Appends an event that leads itself and has the default modifiers. */
int parser_add(struct parser *parser, struct event event);

/* Applies "term=value,.../" to an event, and takes the closing slash. */
int parse_terms(struct parser *parser, struct event *event);
/* Applies an alias of the event's PMU. */
int parser_apply_alias(struct parser *parser, const char *place, struct event *event,
		       const char *alias);
/* Adds an event that the kernel knows by number: once, or once for each kind of core. */
int parser_add_generic(struct parser *parser, const struct attr *generic);
/* Makes an event of a core's PMU count a hardware, cache or raw event. */
void parser_bind_generic(const struct parser *parser, struct event *event,
			 const struct attr *generic);
/* Turns the last group, which starts at an index, into one for each kind of core. */
int parser_split_group(struct parser *parser, size_t first);
/* Adds the tracepoints that match two shell patterns. */
int parser_add_tracepoints(struct parser *parser, const char *place, const char *system,
			   const char *name);

#endif
