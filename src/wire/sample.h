/* Reading and writing samples, and the identifying fields at the end of other records. */
#ifndef WIRE_SAMPLE_H
#define WIRE_SAMPLE_H

#include <sonde/record.h>

#include "base/buffer.h"
#include "base/cursor.h"
#include "wire/attr.h"

/* Room for the arrays of one sample that cannot be used in place: counter values, and anything
 * swapped or misaligned. A counter value grows from 8 bytes to 24. */
struct sample_scratch {
	uint64_t words[3 * (RECORD_MAX_BYTES + 1) / 8];
};

/* Reads a header. The caller checks that the size is at least RECORD_HEADER_BYTES and present. */
static inline struct sonde_record record_at(const uint8_t *bytes, bool swap)
{
	return (struct sonde_record){ .type = load_u32(bytes, swap),
				      .misc = load_u16(bytes + 4, swap),
				      .size_bytes = load_u16(bytes + 6, swap),
				      .bytes = bytes };
}

static inline void record_put_header(uint8_t *bytes, uint32_t type, uint16_t misc,
				     uint16_t size_bytes)
{
	memcpy(bytes, &type, sizeof(type));
	memcpy(bytes + 4, &misc, sizeof(misc));
	memcpy(bytes + 6, &size_bytes, sizeof(size_bytes));
}

/* Parses a SAMPLE record. The result borrows from the record and the scratch space.
 * Returns 0 or -EBADMSG. Safe in a signal handler. */
int sample_parse(const struct attr *attr, const struct sonde_record *record, bool swap,
		 struct sample_scratch *scratch, struct sonde_sample *sample);

/* Returns the size of the fields that end every other kernel record; 0 without sample_id_all. */
size_t sample_trailer_bytes(const struct attr *attr);
/* Parses those fields. Returns 0 or -EBADMSG. */
int sample_parse_trailer(const struct attr *attr, const struct sonde_record *record, bool swap,
			 struct sonde_sample *sample);

/* Makes a sample that has no fields. */
void sample_clear(struct sonde_sample *sample, uint16_t misc);

/* Where the ID and the time are, for sorting records without parsing them. Zero means absent. */
struct sample_layout {
	uint8_t id_offset, time_offset;	    /* from the start of a SAMPLE record */
	uint8_t id_from_end, time_from_end; /* back from the end of another kernel record */
};

struct sample_layout sample_layout_of(const struct attr *attr);

/* Returns the size of the SAMPLE record with the fields of attr->sample_type. */
size_t sample_encoded_bytes(const struct attr *attr, const struct sonde_sample *sample);
/* Writes that record, which must fit in RECORD_MAX_BYTES. Safe in a signal handler. */
void sample_encode(const struct attr *attr, const struct sonde_sample *sample, uint8_t *bytes);
/* Writes sample_trailer_bytes() bytes. */
void sample_encode_trailer(const struct attr *attr, const struct sonde_sample *sample,
			   uint8_t *bytes);

#endif
