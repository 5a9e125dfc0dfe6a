/* The ring and AUX readers against a writer on another thread, for ThreadSanitizer.
 *
 *     ring_race forward|backward|overwrite|aux SEED
 *
 * The writer keeps the kernel's protocol, and shares nothing else with the reader. A record's type
 * is its serial number, from which its size and contents follow. Prints how many were read.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "ring/aux.h"
#include "wire/sample.h"

#define RECORDS 3000
#define LARGEST_BYTES 512
#define CHECK(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

enum pause {
	WRITING,
	PAUSE_ASKED,
	PAUSED
};

static struct ring ring;
static struct aux_reader aux;
static uint64_t seed;
static _Atomic enum pause pausing;
static atomic_bool finished;

static uint64_t mix(uint64_t value)
{
	value = (value + seed) * 0x9e3779b97f4a7c15U;
	return (value ^ value >> 32) * 0xd6e8feb86659fd93U >> 32;
}

static uint16_t size_of(uint32_t serial)
{
	return (uint16_t)(8 + mix(serial) % (LARGEST_BYTES / 8) * 8);
}

static void wait_for_room(_Atomic uint64_t *tail, uint64_t new_head, bool backward)
{
	for (;; sched_yield()) {
		uint64_t seen = atomic_load_explicit(tail, memory_order_acquire);

		if ((backward ? seen - new_head : new_head - seen) <= ring_page_bytes())
			return;
	}
}

/* The reader asks between two passes, and the writer answers between two records. */
static void honour_pause(void)
{
	enum pause asked = PAUSE_ASKED;

	if (atomic_compare_exchange_strong(&pausing, &asked, PAUSED)) {
		while (pausing == PAUSED)
			sched_yield();
	}
}

static void *write_all(void *unused)
{
	_Atomic uint64_t *head = aux.data ? aux.head : ring.head;
	_Atomic uint64_t *tail = aux.data ? aux.tail : ring.tail;
	uint8_t *data = (uint8_t *)(aux.data ? aux.data : ring.data), bytes[LARGEST_BYTES];
	bool backward = ring.params.backward;
	size_t mask = ring_page_bytes() - 1;
	uint64_t position = 0;

	for (uint32_t serial = 0; serial < RECORDS; serial++) {
		uint16_t size_bytes = size_of(serial);
		uint64_t start = backward ? position - size_bytes : position;

		position = backward ? start : start + size_bytes;
		if (!ring.params.read_only)
			wait_for_room(tail, position, backward);
		else if (mix(~serial) % 24 == 0)
			honour_pause();
		for (size_t i = 0; i < size_bytes; i++)
			bytes[i] = (uint8_t)(aux.data ? mix(start + i) : serial + i);
		if (!aux.data)
			record_put_header(bytes, serial, 0, size_bytes);
		for (size_t i = 0; i < size_bytes; i++)
			data[(start + i) & mask] = bytes[i];
		atomic_store_explicit(head, position, memory_order_release);
	}
	finished = true;
	return unused;
}

static void check_record(const struct sonde_record *record, uint32_t serial)
{
	CHECK(record->type == serial && record->size_bytes == size_of(serial));
	for (size_t i = RECORD_HEADER_BYTES; i < record->size_bytes; i++)
		CHECK(record->bytes[i] == (uint8_t)(serial + i));
}

/* Every record comes once and in order, also when a pass is left early. */
static uint32_t read_forward(void)
{
	struct sonde_record record;
	uint32_t taken = 0;

	for (uint64_t pass = 0; taken < RECORDS; pass++) {
		if (!ring_begin(&ring))
			sched_yield();
		for (uint64_t most = mix(pass) % 24; most && ring_next(&ring, &record) == 1; most--)
			check_record(&record, taken++);
		ring_release(&ring);
	}
	return taken;
}

/* A pass goes back from the newest record to where the last began, or as far as the ring holds. */
static uint32_t read_backward_pass(uint32_t *unread)
{
	uint32_t end = 0, next = 0;
	struct sonde_record record;
	size_t taken_bytes = 0;

	if (!ring_begin(&ring))
		return 0;
	while (ring_next(&ring, &record) == 1) {
		if (!end)
			next = end = record.type + 1;
		check_record(&record, --next);
		taken_bytes += record.size_bytes;
	}
	CHECK(next == *unread || (ring.params.read_only && next > *unread &&
				  taken_bytes + size_of(next - 1) > ring_page_bytes()));
	ring_release(&ring);
	*unread = end;
	return end - next;
}

static uint32_t read_backward(void)
{
	uint32_t unread = 0, taken = 0;

	for (; unread < RECORDS; sched_yield()) {
		if (ring.params.read_only) {
			pausing = PAUSE_ASKED;
			while (pausing != PAUSED && !finished)
				sched_yield();
		}
		taken += read_backward_pass(&unread);
		pausing = WRITING;
	}
	return taken;
}

static uint32_t read_aux(void)
{
	uint64_t total_bytes = 0, offset = 0;
	struct aux_chunk chunk;

	for (uint32_t serial = 0; serial < RECORDS; serial++)
		total_bytes += size_of(serial);
	for (; offset < total_bytes; sched_yield()) {
		CHECK(aux_reader_next(&aux, &chunk) >= 0 && chunk.offset == offset);
		for (size_t part = 0; part < 2; part++) {
			for (size_t i = 0; i < chunk.parts[part].size_bytes; i++)
				CHECK(chunk.parts[part].bytes[i] == (uint8_t)mix(offset++));
		}
		aux_reader_release(&aux);
	}
	return RECORDS;
}

int main(int argc, char **argv)
{
	struct ring_params params = { .data_bytes = ring_page_bytes() };
	uint8_t *memory = calloc(3, ring_page_bytes());
	pthread_t writer;

	CHECK(argc == 3 && memory);
	seed = strtoull(argv[2], NULL, 0) << 32;
	params.read_only = !strcmp(argv[1], "overwrite");
	params.backward = params.read_only || !strcmp(argv[1], "backward");
	CHECK(!ring_init(&ring, memory, &params));
	if (!strcmp(argv[1], "aux"))
		aux_reader_init(&aux, &ring, memory + ring_mapping_bytes(&params),
				&(struct aux_params){ .size_bytes = ring_page_bytes() });
	CHECK(!pthread_create(&writer, NULL, write_all, NULL));
	printf("%u\n", aux.data ? read_aux() : params.backward ? read_backward() : read_forward());
	pthread_join(writer, NULL);
	ring_destroy(&ring);
	free(memory);
	return 0;
}
