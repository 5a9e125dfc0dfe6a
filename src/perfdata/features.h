/* Reading the parts of a recording that describe it, wherever in the file they are. */
#ifndef PERFDATA_FEATURES_H
#define PERFDATA_FEATURES_H

#include "perfdata/catalog.h"

/* Whether the reader has a use for a feature's contents. */
bool feature_is_used(uint64_t feature);
/* Counts a feature that is not used, if no known recorder writes it. */
void feature_skip(struct catalog *catalog, uint64_t feature);

/* These return false if the contents are damaged, keeping what came before the damage. */
bool feature_parse(struct catalog *catalog, uint64_t feature, struct blob contents);
bool feature_parse_block(struct catalog *catalog, struct blob block);
/* For the records of a recorder, from RECORD_USER_START up. Those that describe nothing pass. */
bool feature_parse_record(struct catalog *catalog, const struct sonde_record *record);

/* Returns the size of the block whose first BLOCK_HEADER_BYTES these are, or zero. */
uint64_t feature_block_bytes(const uint8_t *header, bool swap);
/* Takes one entry of the table of event types, which old recordings have. */
void feature_take_event_type(struct catalog *catalog, struct cursor *cursor);
/* Takes a string that has its padded length before it, and copies it into the catalog. */
const char *feature_take_string(struct catalog *catalog, struct cursor *cursor);

/* Applies names and groups to the events. Returns false if their descriptions are damaged. */
bool features_settle(struct catalog *catalog);

#endif
