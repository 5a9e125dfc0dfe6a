/* format_frames SINK: sends runs of bytes through an emulated board, and prints the frames. Each
 * run of the input is a CPU, a size and that many bytes. */
#include "coresight_rig.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	static uint8_t frames[MIB];
	struct cs_reading reading = { .bytes = frames, .room_bytes = sizeof(frames) };
	uint8_t head[2], run[UINT8_MAX];

	require(argc == 2);
	bench_open((struct coresight_board_options){ .protocol = TRACE_ETM4 });
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++)
		require(!bench_enable(cpu, argv[1], NULL));
	while (fread(head, sizeof(head), 1, stdin) == 1) {
		require(head[0] < BENCH_CPUS && fread(run, 1, head[1], stdin) == head[1]);
		LOCKED(coresight_board_push(bench.board, head[0], run, head[1]));
	}
	require(!cs_manual_read(bench.system, argv[1], &reading, NULL));
	bench_close(NULL);
	return fwrite(frames, 1, reading.size_bytes, stdout) != reading.size_bytes;
}
