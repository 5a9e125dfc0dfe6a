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

/* Parses a SAMPLE record. The result borrows from the record and the scratch space.
 * Returns 0 or -EBADMSG. Safe in a signal handler. */
int sample_parse(const struct attr *attr, const struct sonde_record *record, bool swap,
		 struct sample_scratch *scratch, struct sonde_sample *sample);

/* Returns the size of the fields that end every other kernel record; 0 without sample_id_all. */
size_t sample_trailer_bytes(const struct attr *attr);
/* Parses those fields. Returns 0 or -EBADMSG. */
int sample_parse_trailer(const struct attr *attr, const struct sonde_record *record, bool swap,
			 struct sonde_sample *sample);

/* Returns the size of the SAMPLE record with the fields of attr->sample_type. */
size_t sample_encoded_bytes(const struct attr *attr, const struct sonde_sample *sample);
/* Writes that record, which must fit in RECORD_MAX_BYTES. Safe in a signal handler. */
void sample_encode(const struct attr *attr, const struct sonde_sample *sample, uint8_t *bytes);
/* Writes sample_trailer_bytes() bytes. */
void sample_encode_trailer(const struct attr *attr, const struct sonde_sample *sample,
			   uint8_t *bytes);

#endif
