#include "drivers/coresight/device.h"

enum {
	POLL_INTERVAL_NS = 1000,
	POLL_LIMIT_NS = 100 * POLL_INTERVAL_NS,
};

int cs_fault_explain(const struct cs_fault *fault, struct sonde_error *error)
{
	if (fault->field)
		error_set(error, fault->code, "timed out waiting for %s.%s (bit %u) to be %d",
			  fault->reason, fault->field, fault->bit, fault->wanted);
	else
		error_set(error, fault->code, "%s", fault->reason);
	if (fault->device)
		error_prefix(error, "%s", fault->device);
	if (fault->remedy)
		error_remedy(error, "%s", fault->remedy);
	return -fault->code;
}

void cs_modify(const struct cs_device *device, uint32_t offset, uint32_t clear, uint32_t set)
{
	cs_write(device, offset, (cs_read(device, offset) & ~clear) | set);
}

uint64_t cs_read_pair(const struct cs_device *device, uint32_t low, uint32_t high)
{
	uint64_t value = cs_read(device, low);

	return value | (uint64_t)cs_read(device, high) << 32;
}

void cs_write_pair(const struct cs_device *device, uint32_t low, uint32_t high, uint64_t value)
{
	cs_write(device, low, (uint32_t)value);
	cs_write(device, high, (uint32_t)(value >> 32));
}

void cs_unlock(const struct cs_device *device)
{
	cs_write(device, CS_LAR, CS_LAR_KEY);
}

void cs_lock(const struct cs_device *device)
{
	cs_write(device, CS_LAR, 0);
}

static uint32_t claims(const struct cs_device *device)
{
	return cs_read(device, CS_CLAIMCLR) & (CS_CLAIM_EXTERNAL | CS_CLAIM_SELF_HOSTED);
}

int cs_claim(const struct cs_device *device, struct cs_fault *fault)
{
	if (claims(device) == CS_CLAIM_SELF_HOSTED)
		return cs_fail(fault, EBUSY, device, "other software has claimed it",
			       "stop the other tracer");
	if (!claims(device)) {
		cs_write(device, CS_CLAIMSET, CS_CLAIM_SELF_HOSTED);
		/* A debugger may have set its tag in between. */
		if (claims(device) == CS_CLAIM_SELF_HOSTED)
			return 0;
		cs_disclaim(device);
	}
	return cs_fail(fault, EBUSY, device, "an external debugger has claimed it",
		       "disconnect the debugger");
}

void cs_disclaim(const struct cs_device *device)
{
	cs_write(device, CS_CLAIMCLR, CS_CLAIM_SELF_HOSTED);
}

int cs_await(const struct cs_device *device, const struct cs_flag *flag, bool wanted,
	     struct cs_fault *fault)
{
	struct cs_bus *bus = device->bus;
	uint64_t deadline_ns = bus->ops->now_ns(bus) + POLL_LIMIT_NS;

	for (bool late = false; !late; bus->ops->delay(bus, POLL_INTERVAL_NS)) {
		/* The clock is read first, so that being preempted cannot cause a time-out. */
		late = bus->ops->now_ns(bus) >= deadline_ns;
		if (((cs_read(device, flag->offset) & flag->mask) != 0) == wanted)
			return 0;
	}
	cs_fail(fault, ETIME, device, flag->register_name,
		"check that the device has power and a clock");
	fault->field = flag->name;
	fault->bit = (unsigned int)__builtin_ctz(flag->mask);
	fault->wanted = wanted;
	return -ETIME;
}
