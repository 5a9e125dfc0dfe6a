#include "emulator/coresight/board_parts.h"

enum {
	/* Of each frame, less the flags and an ID. */
	SURE_BYTES_PER_FRAME = FRAME_BYTES - 2,
	/* The frame that the formatter holds, and the IDs of a few runs. */
	SLACK_FRAMES = 2,
};

int coresight_board_new(const struct coresight_board_options *options,
			struct coresight_board **made, struct sonde_error *error)
{
	struct coresight_board *board;
	int result;

	if (options->cpu_count < 1 || options->cpu_count > CORESIGHT_BOARD_CPUS_MAX)
		return fail(error, EINVAL, "a board has 1 to %d CPUs", CORESIGHT_BOARD_CPUS_MAX);
	if (options->protocol == TRACE_ETE)
		return fail(error, EINVAL, "ETE is not emulated");
	board = calloc(1, sizeof(*board));
	if (!board)
		return fail_memory(error);
	if (soc_init(&board->soc, options))
		result = fail_memory(error);
	else
		result = cs_system_init(&board->system, options->core, &board->soc.bus,
					board->soc.descriptions, board->soc.count, error);
	if (!result && cs_pmu_init(&board->pmu, &board->system, CORESIGHT_BOARD_PMU_TYPE))
		result = fail_memory(error);
	if (result) {
		coresight_board_free(board);
		return result;
	}
	core_add_pmu(options->core, &board->pmu.pmu);
	*made = board;
	return 0;
}

void coresight_board_free(struct coresight_board *board)
{
	if (!board)
		return;
	/* The listener may be gone by now. */
	board->soc.options.notice = NULL;
	cs_pmu_release(&board->pmu);
	cs_system_release(&board->system);
	soc_release(&board->soc);
	free(board);
}

struct etm_settings *coresight_board_source(struct coresight_board *board, int cpu)
{
	return &board->soc.models[cpu].etm.settings;
}

void coresight_board_push(struct coresight_board *board, int cpu, const uint8_t *bytes,
			  size_t size_bytes)
{
	soc_push(&board->soc, cpu, bytes, size_bytes);
}

size_t coresight_board_room(struct coresight_board *board, int cpu, size_t wanted_bytes)
{
	size_t frames = MIN(wanted_bytes, CS_ETR_MAX_BYTES) / SURE_BYTES_PER_FRAME + 1;
	size_t room_bytes =
		cs_pmu_make_room(&board->pmu, cpu, (frames + SLACK_FRAMES) * FRAME_BYTES);

	if (room_bytes == SIZE_MAX)
		return SIZE_MAX;
	frames = room_bytes / FRAME_BYTES;
	return (frames - MIN(frames, SLACK_FRAMES)) * SURE_BYTES_PER_FRAME;
}

int coresight_board_fault(struct coresight_board *board, struct sonde_error *error)
{
	struct cs_fault fault;

	core_lock(board->system.core);
	fault = board->pmu.fault;
	core_unlock(board->system.core);
	return fault.code ? cs_fault_explain(&fault, error) : 0;
}

const char *coresight_board_refusal(const struct coresight_board *board)
{
	return *board->soc.refusal ? board->soc.refusal : NULL;
}
