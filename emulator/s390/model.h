/* A model of the s390 sampling facility, on every CPU of a machine. Its owner says how many cycles
 * have passed, and what the CPU was doing at the last of them. */
#ifndef EMULATOR_S390_MODEL_H
#define EMULATOR_S390_MODEL_H

#include "drivers/cpum_sf/facility.h"

#define SF_MODEL_CPUS_MAX 64

struct sf_model_cpu {
	struct sf_controls controls;
	/* These outlast disabling, or threads that run in short turns would never be sampled. */
	uint64_t interval_cycles, cycles_left;
};

struct sf_model {
	struct sf_facility facility;
	struct sf_information traits; /* may be changed before the first query */
	bool omits_sizes;	      /* from trailers, as old machines do */
	struct sf_model_cpu cpus[SF_MODEL_CPUS_MAX];
};

/* Makes a facility of 1 GHz, with both functions authorized, and with the entries of a machine
 * type such as 2964. */
void sf_model_init(struct sf_model *model, unsigned int machine_type);

/* Up to the next entry, counting the sampled cycle; UINT64_MAX while sampling is not active. */
static inline uint64_t sf_model_cycles_left(const struct sf_model *model, int cpu)
{
	return model->cpus[cpu].controls.basic_active ? model->cpus[cpu].cycles_left : UINT64_MAX;
}

/* Lets fewer cycles than that pass. */
void sf_model_pass(struct sf_model *model, int cpu, uint64_t cycles);
/* Lets all of them pass, and stores an entry. Returns the enum sf_alert bits that it raises. */
unsigned int sf_model_sample(struct sf_model *model, int cpu, struct sf_basic state,
			     uint64_t now_ns);

#endif
