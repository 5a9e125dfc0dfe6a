#include "perfdata/rate_change.h"

#include "perfdata/format.h"
#include "wire/sample.h"

enum {
	BODY_BYTES = 32
};

void rate_change_encode(const struct sonde_rate_change *change, struct buffer *out)
{
	uint8_t header[RECORD_HEADER_BYTES];

	record_put_header(header, RECORD_EVENT_TYPE, 0, sizeof(header) + MAGIC_BYTES + BODY_BYTES);
	buffer_add(out, header, sizeof(header));
	buffer_add(out, RATE_CHANGE_MAGIC, MAGIC_BYTES);
	buffer_add_u64(out, change->time_ns);
	buffer_add_u32(out, change->event);
	buffer_add_u32(out, change->cause);
	buffer_add_u64(out, change->frequency_hz);
	buffer_add_u64(out, change->period);
}

bool rate_change_parse(struct cursor *cursor, struct sonde_rate_change *change)
{
	change->time_ns = cursor_u64(cursor);
	change->event = cursor_u32(cursor);
	change->cause = cursor_u32(cursor);
	change->frequency_hz = cursor_u64(cursor);
	change->period = cursor_u64(cursor);
	return !cursor->overrun;
}
