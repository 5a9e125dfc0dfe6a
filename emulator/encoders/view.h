/* Which instructions a trace source looks at: ViewInst in ETMv4, TraceEnable in ETMv3 and PTM. */
#ifndef EMULATOR_ENCODERS_VIEW_H
#define EMULATOR_ENCODERS_VIEW_H

#include "emulator/coresight/board.h"
#include "emulator/machine.h"

/* Runs the start and stop logic through a block. Returns the index of the first instruction that
 * is viewed, or the number of instructions if none is. */
unsigned int encoder_view(struct etm_settings *settings, const struct machine_block *block);

#endif
