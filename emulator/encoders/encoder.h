/* Turns executed blocks into the bytes of one trace source: ETMv4 for A64, and ETMv3.5 or PTM for
 * A32 and T32. Only user mode runs, so every exception ends a stretch of trace, and the next block
 * turns it on again. An instruction takes one cycle and one tick of the timestamp. */
#ifndef EMULATOR_ENCODERS_ENCODER_H
#define EMULATOR_ENCODERS_ENCODER_H

#include "emulator/coresight/board.h"
#include "emulator/machine.h"

/* No block and no exception adds more to the output, with the syncs that may come before it. */
#define ENCODER_STEP_BYTES_MAX 128
#define ENCODER_RETURNS 8
/* What lies this far past the end of the output may be overwritten. */
#define ENCODER_SLACK_BYTES 8
/* Up to this many atoms are turned into packets by one look-up. */
#define ENCODER_TAIL_ATOMS 9

/* An address, with bit 0 set for T32. */
typedef uint64_t encoder_place;

enum encoder_block_flag {
	ENCODER_NO_WAYPOINT = 1 << 0, /* the last instruction has no atom in ETMv4 and PTM */
	ENCODER_DIRECT = 1 << 1,
	ENCODER_INDIRECT = 1 << 2,
	ENCODER_CALL = 1 << 3,
	ENCODER_EXCHANGE = 1 << 4, /* a direct branch into the other instruction set */
};

/* All that the inner loops need of a block, in a quarter of a cache line. */
struct encoder_block {
	encoder_place start;
	/* The low half of the place that follows it. If it cannot lead there but by a taken branch,
	 * that is changed to what no place has. */
	uint32_t untaken;
	uint16_t instructions;
	uint16_t flags : 5;
	uint16_t halfwords : 11;
};

/* The packets for the last few atoms. */
struct encoder_tail {
	uint8_t bytes[3];
	uint8_t count;
};

/* The packets for the first few of many atoms. */
struct encoder_head {
	uint8_t bytes[2];
	uint8_t count;
	uint8_t atoms; /* zero if they may start a longer packet */
};

struct encoder {
	struct etm_settings *settings; /* what the source's registers ask for */
	struct trace_config config;    /* and what a decoder makes of them */
	const struct encoder_protocol *protocol;
	uint8_t *out;
	uint64_t now;
	uint32_t context_id;
	uint8_t announced; /* the flags of blocks that need more than an atom when taken */

	bool tracing;	       /* a decoder knows where execution is */
	bool past_waypoint;    /* instructions have run that no atom stands for yet */
	encoder_place next;    /* the first instruction that has not run */
	encoder_place last;    /* the last one that has, if `past_waypoint` */
	int64_t sync_in_bytes; /* one is due when this is not positive */

	/* Not yet in a packet, below a set bit. 1 is E, and the newest is bit 0. */
	uint64_t atoms;
	uint32_t run;		 /* ETMv3 has only this many E instead */
	encoder_place recent[3]; /* what addresses are compressed against */
	uint64_t timestamp;	 /* and what timestamps are */
	uint64_t counted_until;	 /* the time that cycle counts have reached */
	encoder_place returns[ENCODER_RETURNS];
	uint32_t return_top, return_depth;

	struct encoder_tail tails[2 << ENCODER_TAIL_ATOMS]; /* indexed by `atoms` */
	struct encoder_head heads[2 << ENCODER_TAIL_ATOMS]; /* by one more atom than a tail has */
};

struct encoder_block encoder_describe(const struct machine_block *block);

/* Once, before any other call. */
void encoder_init(struct encoder *encoder, enum trace_protocol protocol,
		  struct etm_settings *settings);
/* Takes up new settings. The next output starts with a full sync. */
void encoder_start(struct encoder *encoder);
/* How many blocks, whatever they are, give no more than that much output. */
size_t encoder_blocks_within(const struct encoder *encoder, size_t room_bytes);

/* The next two write whole packets to `out`, hold nothing back, and return the number of bytes. */

/* Encodes `count` blocks of a batch from `first` on, which start at `encoder->now`, and moves that
 * on. `blocks` is indexed like the batch's. */
size_t encoder_run(struct encoder *encoder, const struct encoder_block *blocks,
		   const struct machine_batch *batch, size_t first, size_t count, uint8_t *out);
/* Takes an exception before the instruction that would have run next. */
size_t encoder_interrupt(struct encoder *encoder, enum machine_exception_kind kind, uint8_t *out);

#endif
