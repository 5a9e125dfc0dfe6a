/* What all CoreSight devices have in common: a place in the topology, locks and claim tags. */
#ifndef DRIVERS_CORESIGHT_DEVICE_H
#define DRIVERS_CORESIGHT_DEVICE_H

#include "base/error.h"
#include "drivers/coresight/bus.h"
#include "drivers/coresight/registers.h"

#define CS_NAME_BYTES 32
#define CS_OUTPUTS_MAX 2

enum cs_kind {
	CS_ETM3, /* or PTM */
	CS_ETM4,
	CS_FUNNEL,
	CS_REPLICATOR,
	CS_ETR,
	CS_CATU,
};

/* Who holds a source or a sink. */
enum cs_owner {
	CS_DISABLED,
	CS_MANUAL, /* the kernel's sysfs mode */
	CS_EVENT,
};

struct cs_connection {
	struct cs_device *device; /* or NULL */
	unsigned int port;	  /* its input */
};

/* A driver puts this at the start of its own state. */
struct cs_device {
	char name[CS_NAME_BYTES];
	enum cs_kind kind;
	struct cs_bus *bus;
	uint64_t base;
	struct cs_connection outputs[CS_OUTPUTS_MAX];
};

/* A failure, kept as parts since text cannot be formatted with the core's lock held. The strings
 * last as long as the devices. */
struct cs_fault {
	int code;	    /* a positive errno value; zero for none */
	const char *device; /* or NULL */
	const char *reason; /* or, after a time-out, the register */
	const char *remedy; /* or NULL */
	const char *field;  /* that a time-out waited for; else NULL */
	unsigned int bit;
	bool wanted;
};

/* Fills in the fault and returns -code. */
static inline int cs_fail(struct cs_fault *fault, int code, const struct cs_device *device,
			  const char *reason, const char *remedy)
{
	*fault = (struct cs_fault){ .code = code,
				    .device = device ? device->name : NULL,
				    .reason = reason,
				    .remedy = remedy };
	return -code;
}

/* Without the lock. Puts the fault into words, and returns its negative code. */
int cs_fault_explain(const struct cs_fault *fault, struct sonde_error *error);

static inline uint32_t cs_read(const struct cs_device *device, uint32_t offset)
{
	return device->bus->ops->read(device->bus, device->base + offset);
}

static inline void cs_write(const struct cs_device *device, uint32_t offset, uint32_t value)
{
	device->bus->ops->write(device->bus, device->base + offset, value);
}

void cs_modify(const struct cs_device *device, uint32_t offset, uint32_t clear, uint32_t set);
uint64_t cs_read_pair(const struct cs_device *device, uint32_t low, uint32_t high);
void cs_write_pair(const struct cs_device *device, uint32_t low, uint32_t high, uint64_t value);

void cs_unlock(const struct cs_device *device);
void cs_lock(const struct cs_device *device);

/* These two need the device unlocked. Returns 0, or -EBUSY if anyone else has a claim. */
int cs_claim(const struct cs_device *device, struct cs_fault *fault);
void cs_disclaim(const struct cs_device *device);

/* One bit of a register, and what a message calls them. */
struct cs_flag {
	uint32_t offset, mask;
	const char *register_name, *name;
};

/* Polls for 100 microseconds. Returns 0 or -ETIME. */
int cs_await(const struct cs_device *device, const struct cs_flag *flag, bool wanted,
	     struct cs_fault *fault);

#endif
