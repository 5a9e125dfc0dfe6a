#include "drivers/coresight/etr.h"

#include "base/array.h"

static const struct cs_flag tmc_ready = { TMC_STS, TMC_STS_TMCREADY, "STS", "TMCReady" };
static const struct cs_flag flushing = { TMC_FFCR, TMC_FFCR_FLUSHMAN, "FFCR", "FlushMan" };
static const struct cs_flag catu_ready = { CATU_STATUS, CATU_STATUS_READY, "STATUS", "READY" };

int cs_etr_probe(struct cs_etr *etr, struct cs_fault *fault)
{
	const struct cs_device *device = &etr->device;
	uint32_t devid = cs_read(device, CS_DEVID);
	uint32_t part = cs_field_of(cs_read(device, CS_PIDR1), CS_PIDR1_PART_1) << 8 |
			cs_field_of(cs_read(device, CS_PIDR0), CS_PIDR0_PART_0);
	size_t width_bytes = (size_t)1 << cs_field_of(devid, TMC_DEVID_MEMWIDTH);

	if (part != TMC_PART_SOC400 && part != TMC_PART_SOC600)
		return cs_fail(fault, ENODEV, device, "it is not a trace memory controller", NULL);
	etr->soc600 = part == TMC_PART_SOC600;
	etr->scatter_gather = !(devid & TMC_DEVID_NOSCAT);
	etr->unit_bytes = MAX(width_bytes, CS_FRAME_BYTES);
	return 0;
}

static bool try_kind(struct cs_etr *etr, struct cs_buffer *buffer, enum cs_buffer_kind kind,
		     size_t size_bytes)
{
	bool possible = kind == CS_BUFFER_FLAT || (kind == CS_BUFFER_CATU && etr->catu) ||
			(kind == CS_BUFFER_SCATTER_GATHER && etr->scatter_gather);

	return possible && !cs_buffer_init(buffer, etr->device.bus, kind, size_bytes);
}

static bool try_size(struct cs_etr *etr, struct cs_buffer *buffer, size_t size_bytes)
{
	/* Large contiguous memory is scarce, so it is used only where it has to be. */
	bool flat = size_bytes < CS_ETR_DEFAULT_BYTES || etr->behind_iommu ||
		    (!etr->scatter_gather && !etr->catu);

	return try_kind(etr, buffer, etr->preferred, size_bytes) ||
	       (flat && try_kind(etr, buffer, CS_BUFFER_FLAT, size_bytes)) ||
	       try_kind(etr, buffer, CS_BUFFER_SCATTER_GATHER, size_bytes) ||
	       try_kind(etr, buffer, CS_BUFFER_CATU, size_bytes);
}

static bool allocate(struct cs_etr *etr, struct cs_buffer *buffer, size_t area_bytes)
{
	size_t size_bytes = etr->buffer_bytes;

	if (area_bytes > size_bytes && try_size(etr, buffer, MIN(area_bytes, CS_ETR_MAX_BYTES)))
		return true;
	do {
		if (try_size(etr, buffer, ROUND_UP(size_bytes, CS_PAGE_BYTES)))
			return true;
		size_bytes /= 2;
	} while (size_bytes >= CS_ETR_DEFAULT_BYTES);
	return false;
}

int cs_etr_get_buffer(struct cs_etr *etr, pid_t owner_pid, bool shared, size_t area_bytes,
		      struct cs_buffer **buffer, struct cs_fault *fault)
{
	struct cs_buffer *found = shared ? etr->buffers : NULL;

	while (found && !(found->shared && found->owner_pid == owner_pid))
		found = found->next;
	if (!found) {
		found = core_alloc(etr->core, sizeof(*found));
		if (!found || !allocate(etr, found, area_bytes)) {
			core_release(etr->core, found);
			return cs_fail(fault, ENOMEM, &etr->device,
				       "there is no memory for its buffer",
				       "ask for a smaller one");
		}
		found->owner_pid = owner_pid;
		found->shared = shared;
		found->next = etr->buffers;
		etr->buffers = found;
	}
	found->references++;
	*buffer = found;
	return 0;
}

void cs_etr_put_buffer(struct cs_etr *etr, struct cs_buffer *buffer)
{
	struct cs_buffer **link = &etr->buffers;

	if (--buffer->references)
		return;
	while (*link != buffer)
		link = &(*link)->next;
	*link = buffer->next;
	cs_buffer_release(buffer);
	core_release(etr->core, buffer);
}

/* A CATU that translates nothing still has to let the sink's writes through. */
static int enable_catu(const struct cs_device *catu, const struct cs_buffer *buffer,
		       struct cs_fault *fault)
{
	bool translates = buffer->kind == CS_BUFFER_CATU;
	int result;

	cs_unlock(catu);
	if (cs_read(catu, CATU_CONTROL) & CATU_CONTROL_ENABLE)
		result = cs_fail(fault, EBUSY, catu, "it is already enabled", NULL);
	else
		result = cs_await(catu, &catu_ready, true, fault);
	if (!result)
		result = cs_claim(catu, fault);
	if (!result) {
		cs_write(catu, CATU_MODE, translates ? CATU_MODE_TRANSLATE : 0);
		cs_write(catu, CATU_AXICTRL,
			 CATU_AXICTRL_NONSECURE |
				 cs_field(CATU_AXICTRL_ARCACHE, CATU_CACHE_WRITE_BACK));
		cs_write_pair(catu, CATU_SLADDRLO, CATU_SLADDRHI,
			      translates ? cs_buffer_tables(buffer) : 0);
		cs_write_pair(catu, CATU_INADDRLO, CATU_INADDRHI,
			      translates ? CS_CATU_INPUT_ADDRESS : 0);
		cs_write(catu, CATU_IRQEN, 0);
		cs_write(catu, CATU_CONTROL, CATU_CONTROL_ENABLE);
	}
	cs_lock(catu);
	return result;
}

static void disable_catu(const struct cs_device *catu)
{
	struct cs_fault ignored; /* the next enabling waits again, and reports it */

	cs_unlock(catu);
	cs_write(catu, CATU_CONTROL, 0);
	cs_await(catu, &catu_ready, true, &ignored);
	cs_disclaim(catu);
	cs_lock(catu);
}

static int start_capture(struct cs_etr *etr, const struct cs_buffer *buffer, struct cs_fault *fault)
{
	const struct cs_device *device = &etr->device;
	uint64_t base = cs_buffer_base(buffer);

	if (cs_await(device, &tmc_ready, true, fault)) {
		fault->code = EBUSY;
		return -EBUSY;
	}
	cs_write(device, TMC_RSZ, (uint32_t)(buffer->data.size_bytes / TMC_WORD_BYTES));
	cs_write(device, TMC_MODE, TMC_MODE_CIRCULAR);
	cs_modify(device, TMC_AXICTL, TMC_AXICTL_PROTCTRL | TMC_AXICTL_SCATTERGATHERMODE,
		  TMC_AXICTL_NONSECURE | TMC_AXICTL_CACHECTRL | TMC_AXICTL_WRBURSTLEN |
			  (etr->soc600 ? TMC_AXICTL_ARCACHE : 0) |
			  (buffer->kind == CS_BUFFER_SCATTER_GATHER ? TMC_AXICTL_SCATTERGATHERMODE
								    : 0));
	cs_write_pair(device, TMC_DBALO, TMC_DBAHI, base);
	if (etr->soc600) {
		cs_write_pair(device, TMC_RRP, TMC_RRPHI, base);
		cs_write_pair(device, TMC_RWP, TMC_RWPHI, base);
		cs_modify(device, TMC_STS, TMC_STS_FULL, 0);
	}
	cs_write(device, TMC_FFCR,
		 TMC_FFCR_ENFT | TMC_FFCR_ENTI | TMC_FFCR_FONFLIN | TMC_FFCR_FONTRIGEVT |
			 TMC_FFCR_TRIGONTRIGIN);
	cs_write(device, TMC_TRG, 0);
	cs_write(device, TMC_CTL, TMC_CTL_TRACECAPTEN);
	etr->capturing = true;
	return 0;
}

static int take_hardware(struct cs_etr *etr, const struct cs_buffer *buffer, struct cs_fault *fault)
{
	int result = etr->catu ? enable_catu(etr->catu, buffer, fault) : 0;

	if (result)
		return result;
	cs_unlock(&etr->device);
	result = cs_claim(&etr->device, fault);
	if (!result) {
		result = start_capture(etr, buffer, fault);
		if (result)
			cs_disclaim(&etr->device);
	}
	cs_lock(&etr->device);
	if (result && etr->catu)
		disable_catu(etr->catu);
	return result;
}

static const char *why_busy(const struct cs_etr *etr, const struct cs_buffer *buffer)
{
	if (etr->owner == CS_MANUAL)
		return "it is under manual control";
	if (etr->active->owner_pid != buffer->owner_pid)
		return "another owner's event is using it";
	return "it is writing to the buffer of another event";
}

int cs_etr_enable(struct cs_etr *etr, enum cs_owner owner, struct cs_buffer *buffer,
		  struct cs_fault *fault)
{
	if (!etr->users) {
		int result = take_hardware(etr, buffer, fault);

		if (result)
			return result;
		etr->owner = owner;
		etr->active = buffer;
	} else if (etr->active != buffer) {
		return cs_fail(fault, EBUSY, &etr->device, why_busy(etr, buffer),
			       "choose another sink, or stop the other trace first");
	}
	etr->users++;
	return 0;
}

void cs_etr_disable(struct cs_etr *etr)
{
	struct cs_capture capture;
	struct cs_fault ignored; /* nobody wants this trace */

	if (--etr->users)
		return;
	if (etr->capturing)
		cs_etr_stop(etr, &capture, &ignored);
	cs_unlock(&etr->device);
	cs_disclaim(&etr->device);
	cs_lock(&etr->device);
	if (etr->catu)
		disable_catu(etr->catu);
	etr->owner = CS_DISABLED;
	etr->active = NULL;
}

static int locate(const struct cs_etr *etr, struct cs_capture *capture, struct cs_fault *fault)
{
	const struct cs_device *device = &etr->device;
	const struct cs_buffer *buffer = etr->active;
	size_t size_bytes = buffer->data.size_bytes, first, end;
	uint32_t status = cs_read(device, TMC_STS);

	if (status & TMC_STS_MEMERR)
		return cs_fail(fault, EIO, device, "it could not write to its buffer", NULL);
	if (!cs_buffer_offset(buffer, cs_read_pair(device, TMC_RRP, TMC_RRPHI), &first) ||
	    !cs_buffer_offset(buffer, cs_read_pair(device, TMC_RWP, TMC_RWPHI), &end))
		return cs_fail(fault, EIO, device, "its pointers are outside its buffer", NULL);
	capture->offset = first;
	capture->lost = status & TMC_STS_FULL;
	capture->size_bytes = capture->lost ? size_bytes : (end + size_bytes - first) % size_bytes;
	return 0;
}

int cs_etr_stop(struct cs_etr *etr, struct cs_capture *capture, struct cs_fault *fault)
{
	const struct cs_device *device = &etr->device;
	int result;

	*capture = (struct cs_capture){ .buffer = etr->active, .lost = true };
	if (!etr->capturing)
		return cs_fail(fault, EIO, device, "it could not be started again", NULL);
	cs_unlock(device);
	/* The flush stops the capture only if StopOnFl was set before it began. */
	cs_modify(device, TMC_FFCR, 0, TMC_FFCR_STOPONFL);
	cs_modify(device, TMC_FFCR, 0, TMC_FFCR_FLUSHMAN);
	result = cs_await(device, &flushing, false, fault);
	if (!result)
		result = cs_await(device, &tmc_ready, true, fault);
	if (!result)
		result = locate(etr, capture, fault);
	cs_write(device, TMC_CTL, 0);
	cs_lock(device);
	etr->capturing = false;
	return result;
}

int cs_etr_restart(struct cs_etr *etr, struct cs_fault *fault)
{
	int result;

	cs_unlock(&etr->device);
	result = start_capture(etr, etr->active, fault);
	cs_lock(&etr->device);
	return result;
}

size_t cs_etr_fill_bytes(const struct cs_etr *etr)
{
	return (size_t)cs_read(&etr->device, TMC_CBUFLEVEL) * TMC_WORD_BYTES;
}

void cs_etr_copy(const struct cs_etr *etr, struct cs_capture *capture, size_t room_bytes,
		 cs_copy_fn *copy, void *context)
{
	/* Four full frame syncs, which no frame can equal. */
	static const uint8_t barrier[CS_FRAME_BYTES] = { 0xff, 0xff, 0xff, 0x7f, 0xff, 0xff,
							 0xff, 0x7f, 0xff, 0xff, 0xff, 0x7f,
							 0xff, 0xff, 0xff, 0x7f };
	const struct cs_memory *data = &capture->buffer->data;
	size_t first_bytes;

	if (capture->size_bytes > room_bytes) {
		size_t kept_bytes = room_bytes - room_bytes % etr->unit_bytes;

		capture->offset =
			(capture->offset + capture->size_bytes - kept_bytes) % data->size_bytes;
		capture->size_bytes = kept_bytes;
		capture->lost = true;
	}
	if (!capture->size_bytes)
		return;
	first_bytes = MIN(capture->size_bytes, data->size_bytes - capture->offset);
	copy(context, 0, data->bytes + capture->offset, first_bytes);
	copy(context, first_bytes, data->bytes, capture->size_bytes - first_bytes);
	if (capture->lost)
		copy(context, 0, barrier, MIN(sizeof(barrier), capture->size_bytes));
}
