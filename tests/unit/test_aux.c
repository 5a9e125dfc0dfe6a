/* AUX areas through the public API, on a made-up tracing PMU behind the kernel backend. */
#include "sampling.h"

#include <sys/ioctl.h>

#include "events/kernel.h"
#include "events/sampler.h"

static struct tracer {
	struct perf_event_mmap_page *control;
	uint8_t *area;
	bool enabled, snapshot, head_wraps;
	uint64_t written;
	struct sonde_sampler *sampler;
	struct sonde_ring *ring;
} tracer;

static uint8_t byte_at(uint64_t offset)
{
	return (uint8_t)(1 + offset % 251);
}

static void trace(uint64_t size_bytes)
{
	uint64_t area_bytes = tracer.control->aux_size;

	for (; size_bytes && tracer.enabled; size_bytes--) {
		tracer.area[tracer.written % area_bytes] = byte_at(tracer.written);
		tracer.written++;
		if (!tracer.snapshot && tracer.written - tracer.control->aux_tail == area_bytes)
			tracer.enabled = false;
	}
	tracer.control->aux_head = tracer.head_wraps ? tracer.written % area_bytes : tracer.written;
}

static int tracer_open(void *context, const uint8_t *attr, const struct backend_target *target,
		       int leader_fd)
{
	(void)context, (void)attr, (void)target, (void)leader_fd;
	return dup(STDERR_FILENO);
}

static int tracer_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	(void)context, (void)fd, (void)argument;
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
		tracer.enabled = request == PERF_EVENT_IOC_ENABLE;
	return 0;
}

static int tracer_mmap(void *context, int fd, const struct backend_mapping *mapping, void **start)
{
	(void)context, (void)fd;
	*start = mmap(NULL, mapping->size_bytes, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (!mapping->offset) {
		tracer.control = *start;
		return 0;
	}
	assert_int_equal(mapping->offset, 2 * ring_page_bytes());
	assert_int_equal(mapping->offset, tracer.control->aux_offset);
	assert_int_equal(mapping->size_bytes, tracer.control->aux_size);
	tracer.area = *start;
	tracer.snapshot = mapping->read_only;
	return 0;
}

static void start_tracer(uint32_t aux_mode, bool head_wraps)
{
	static struct kernel_calls calls;
	struct sonde_sampler_options options =
		OPTIONS(.period = 1,
			.ring = RING(.data_bytes = 1, .aux_bytes = 1, .aux_mode = aux_mode));
	struct backend *backend;

	calls = kernel_system_calls;
	calls.open = tracer_open;
	calls.ioctl = tracer_ioctl;
	calls.mmap = tracer_mmap;
	tracer = (struct tracer){ .head_wraps = head_wraps };
	require(!kernel_backend_new(&(struct kernel_options){ .calls = &calls }, &backend));
	require(!sampler_open(backend, "r1", &options, &tracer.sampler, NULL));
	tracer.ring = sonde_sampler_ring(tracer.sampler);
	require(!sonde_sampler_start(tracer.sampler));
}

/* Reads all there is, which must be the trace from an offset on. */
static void expect_trace(uint64_t from)
{
	const uint8_t *bytes;
	int64_t size_bytes;
	uint64_t offset;

	while ((size_bytes = sonde_ring_next_aux(tracer.ring, &bytes, &offset)) > 0) {
		if (!tracer.head_wraps)
			assert_int_equal(offset, from);
		for (int64_t i = 0; i < size_bytes; i++)
			require(bytes[i] == byte_at(from++));
	}
	assert_int_equal(size_bytes, 0);
	assert_int_equal(from, tracer.written);
}

TEST(a_full_area_gives_every_byte_and_restarts_its_event)
{
	uint64_t seed = 1, offset;
	const uint8_t *bytes;

	start_tracer(SONDE_AUX_FULL, false);
	assert_int_equal(sonde_ring_pause(tracer.ring), -EINVAL);
	for (int round = 0; round < 100; round++) {
		uint64_t from = tracer.written;

		trace(1 + next_random(&seed) % (2 * ring_page_bytes()));
		assert_int_equal(sonde_ring_wait(tracer.ring, 0), 1);
		expect_trace(from);
		assert_true(tracer.enabled);
	}
	trace(10);
	sonde_sampler_stop(tracer.sampler);
	expect_trace(tracer.written - 10);
	assert_false(tracer.enabled);
	tracer.control->aux_head += 2 * ring_page_bytes();
	assert_int_equal(sonde_ring_next_aux(tracer.ring, &bytes, &offset), -EBADMSG);
	sonde_sampler_free(tracer.sampler);
}

static void expect_snapshots(bool head_wraps)
{
	uint64_t area_bytes = ring_page_bytes(), offset;
	const uint64_t bursts[] = { 100, 200, 3 * area_bytes + 50, 70, area_bytes, 0 };
	const uint8_t *bytes;

	start_tracer(SONDE_AUX_SNAPSHOT, head_wraps);
	for (size_t i = 0; i < COUNT_OF(bursts); i++) {
		bool whole;

		trace(bursts[i]);
		whole = bursts[i] > area_bytes || (head_wraps && tracer.written > area_bytes);
		assert_int_equal(sonde_ring_next_aux(tracer.ring, &bytes, &offset), -EBUSY);
		assert_int_equal(sonde_ring_pause(tracer.ring), 0);
		sonde_sampler_start(tracer.sampler);
		assert_false(tracer.enabled);
		assert_int_equal(sonde_ring_resume(tracer.ring), -EBUSY);
		expect_trace(tracer.written - (whole ? area_bytes : bursts[i]));
		assert_int_equal(sonde_ring_resume(tracer.ring), 0);
		assert_true(tracer.enabled);
	}
	sonde_sampler_free(tracer.sampler);
}

TEST(a_snapshot_is_the_latest_trace_whether_or_not_the_head_wraps)
{
	expect_snapshots(false);
	expect_snapshots(true);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_full_area_gives_every_byte_and_restarts_its_event),
		cmocka_unit_test(a_snapshot_is_the_latest_trace_whether_or_not_the_head_wraps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
