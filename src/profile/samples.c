#include "profile/samples.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/options.h"
#include "trace/snapshot.h"

enum {
	RECORDS_PER_PROGRESS_CALL = 4096
};

int input_copy(struct sonde_input *ours, const struct sonde_input *theirs,
	       struct sonde_error *error)
{
	static const char *const default_paths[] = { "perf.data" };
	int result = options_copy(ours, sizeof(*ours), theirs, error);

	if (!ours->path_count) {
		ours->paths = default_paths;
		ours->path_count = 1;
	}
	return result;
}

/* Shares of the recording's length need a first pass to find that length. */
static int fix_times(struct samples *stream, struct sonde_error *error)
{
	const struct reader_item *item;
	struct reader *reader;
	int result;

	if (!strcmp(stream->path, "-"))
		return fail(error, EINVAL, "--time in percent needs a file, not standard input");
	result = reader_open(stream->path, &(struct reader_options){ 0 }, &reader, error);
	if (result)
		return result;
	while ((result = reader_next(reader, &item, error)) > 0)
		;
	filter_fix_times(&stream->filter, reader_totals(reader)->first_time_ns,
			 reader_totals(reader)->last_time_ns);
	reader_close(reader);
	return result;
}

/* A pipe may bring more build IDs as it goes. */
static int learn_build_ids(struct samples *stream, const struct meta *meta)
{
	for (; stream->build_ids_known < meta->build_ids.count; stream->build_ids_known++) {
		const struct meta_build_id *build = &meta->build_ids.items[stream->build_ids_known];
		bool guest = build->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
			     build->cpumode == PERF_RECORD_MISC_GUEST_USER;

		if (!guest && machine_expect_build_id(stream->machine, build->path, &build->id,
						      build->padded))
			return -ENOMEM;
	}
	return 0;
}

static int embed_symbol_file(struct machine *machine, const struct meta_symbol_file *file)
{
	struct symbol *symbols = calloc(file->symbols.count + 1, sizeof(*symbols));
	struct embedded_symbols embedded = { .path = file->path,
					     .absolute = file->kernel || file->absolute,
					     .text_address = file->text_address,
					     .text_offset = file->text_offset,
					     .symbols = symbols,
					     .count = file->symbols.count };
	int result;

	if (!symbols)
		return -ENOMEM;
	for (size_t i = 0; i < embedded.count; i++)
		symbols[i] = (struct symbol){ .offset = file->symbols.items[i].start,
					      .size_bytes = file->symbols.items[i].size_bytes,
					      .linkage_name = file->symbols.items[i].name };
	result = machine_embed_symbols(machine, &embedded);
	free(symbols);
	return result;
}

static int embed_symbols(struct machine *machine, const struct meta *meta)
{
	int result =
		machine_embed_kallsyms(machine, meta->kallsyms.bytes, meta->kallsyms.size_bytes);

	for (size_t i = 0; i < meta->symbol_files.count && !result; i++)
		result = embed_symbol_file(machine, &meta->symbol_files.items[i]);
	return result;
}

static int64_t file_time_ns(struct statx_timestamp time)
{
	const int64_t ns_per_second = 1000000000;

	return time.tv_sec > 0 && time.tv_sec < INT64_MAX / ns_per_second
		       ? time.tv_sec * ns_per_second + time.tv_nsec
		       : 0;
}

static void date_recording(const char *path, struct machine_options *options)
{
	bool is_stdin = !strcmp(path, "-");
	struct statx status;

	if (statx(is_stdin ? STDIN_FILENO : AT_FDCWD, is_stdin ? "" : path, AT_EMPTY_PATH,
		  STATX_TYPE | STATX_MTIME | STATX_BTIME, &status) ||
	    !S_ISREG(status.stx_mode))
		return;
	options->finished_ns = file_time_ns(status.stx_mtime);
	if (status.stx_mask & STATX_BTIME)
		options->started_ns = file_time_ns(status.stx_btime);
}

static bool has_monotonic_times(const struct meta *meta)
{
	return meta->events.count && meta->events.items[0].attr.flags & ATTR_USE_CLOCKID &&
	       meta->events.items[0].attr.clockid == CLOCK_MONOTONIC;
}

static bool has_registers_of(const struct meta *meta, enum arch arch)
{
	uint64_t needed = unwind_register_mask(arch);

	for (size_t i = 0; needed && i < meta->events.count; i++) {
		if ((meta->events.items[i].attr.sample_regs_user & needed) == needed)
			return true;
	}
	return false;
}

/* perf leaves the architecture out of a file that it did not finish. Of two sets of registers, one
 * may hold the other, so the larger come first. perf's for Arm and for i386 look the same. */
static enum arch arch_of_registers(const struct meta *meta)
{
	const enum arch host = arch_of_host();
	const enum arch order[] = { ARCH_S390X, ARCH_ARM64, ARCH_X86_64,
				    host == ARCH_I386 ? ARCH_I386 : ARCH_ARM, ARCH_I386 };

	for (size_t i = 0; i < COUNT_OF(order); i++) {
		if (has_registers_of(meta, order[i]))
			return order[i];
	}
	return meta->swap ? ARCH_UNKNOWN : host;
}

static int make_machine(struct samples *stream, struct sonde_error *error)
{
	const struct meta *meta = reader_meta(stream->reader);
	struct machine_options options = { .arch = arch_from_name(meta->arch),
					   .os_release = meta->os_release,
					   .symfs = stream->input->symfs,
					   .kallsyms = stream->input->kallsyms,
					   .vmlinux = stream->input->vmlinux,
					   .monotonic_times = has_monotonic_times(meta),
					   .virtual_times = meta_is_emulated(meta),
					   .no_demangle = stream->input->no_demangle,
					   .live = stream->live_lock,
					   .notifier = stream->notifier };
	struct sonde_error problem;
	int result = 0;

	date_recording(stream->path, &options);
	if (machine_new(&options, &stream->machine) || learn_build_ids(stream, meta) ||
	    embed_symbols(stream->machine, meta) ||
	    unwinder_new(meta->arch ? options.arch : arch_of_registers(meta), meta->swap,
			 &stream->unwinder))
		return fail_memory(error);
	if (meta->symbols.size_bytes)
		result = machine_load_symbols(stream->machine, meta->symbols.bytes,
					      meta->symbols.size_bytes, &problem);
	if (result == -ENOMEM)
		return fail_memory(error);
	if (result)
		notify(&stream->notifier, "%s: %s; names come from the binaries on this machine",
		       stream->path, problem.message);
	return 0;
}

static bool has_stacks(const struct meta *meta)
{
	for (size_t i = 0; i < meta->events.count; i++) {
		if (attr_has_stacks(&meta->events.items[i].attr))
			return true;
	}
	return false;
}

static int open_auxtrace(struct samples *stream, struct sonde_error *error)
{
	static const struct auxtrace_decoder *const decoders[] = { &cpum_sf_decoder,
								   &cs_etm_decoder };

	for (size_t i = 0; i < COUNT_OF(decoders) && !stream->input->no_itrace; i++) {
		if (decoders[i]->expects(reader_meta(stream->reader))) {
			stream->auxtrace = decoders[i];
			return decoders[i]->open(stream, &stream->auxtrace_state, error);
		}
	}
	return 0;
}

size_t samples_event_count(const struct samples *stream)
{
	return reader_meta(stream->reader)->events.count + stream->made_events.count;
}

const struct meta_event *samples_event(const struct samples *stream, size_t index)
{
	const struct meta *meta = reader_meta(stream->reader);

	return index < meta->events.count ? &meta->events.items[index]
					  : &stream->made_events.items[index - meta->events.count];
}

int samples_add_event(struct samples *stream, const char *name, const struct attr *attr)
{
	struct meta_event event = { .attr = *attr,
				    .name = strpool_add(&stream->sites->names, name, strlen(name)),
				    .group_leader = -1 };

	if (!event.name || !array_push(&stream->made_events, event))
		return -ENOMEM;
	return (int)samples_event_count(stream) - 1;
}

static void set_waiting(const struct samples *stream, bool waiting)
{
	if (stream->live_lock)
		(waiting ? pthread_mutex_unlock : pthread_mutex_lock)(stream->live_lock);
}

int samples_open(struct samples *stream, const struct sonde_input *input, const char *path,
		 struct sites *sites, struct sonde_error *error)
{
	return samples_open_live(stream, input, path, sites, NULL, error);
}

int samples_open_live(struct samples *stream, const struct sonde_input *input, const char *path,
		      struct sites *sites, pthread_mutex_t *lock, struct sonde_error *error)
{
	struct reader_options options = { .file_order = lock,
					  .notifier = { input->notice, input->context } };
	int result;

	*stream = (struct samples){
		.input = input,
		.path = path,
		.sites = sites,
		.notifier = options.notifier,
		.live_lock = lock,
	};
	result = filter_parse(&stream->filter, input, error);
	if (!result)
		result = itrace_parse(&stream->itrace, input->itrace, error);
	if (!result && stream->filter.times_are_shares)
		result = fix_times(stream, error);
	set_waiting(stream, true);
	if (!result)
		result = reader_open(path, &options, &stream->reader, error);
	set_waiting(stream, false);
	if (result && result != -EINVAL && snapshot_is_at(path))
		error_remedy(error, "'sonde decode' reads snapshot directories");
	if (result)
		return result;
	sites_change_machine(sites, has_stacks(reader_meta(stream->reader)));
	result = make_machine(stream, error);
	return result ? result : open_auxtrace(stream, error);
}

void samples_close(struct samples *stream)
{
	if (stream->input->progress)
		stream->input->progress(stream->input->context, UINT64_MAX, 0);
	if (stream->auxtrace_state)
		stream->auxtrace->close(stream->auxtrace_state);
	if (stream->unwinder)
		unwinder_free(stream->unwinder);
	if (stream->machine)
		machine_free(stream->machine);
	if (stream->reader)
		reader_close(stream->reader);
	filter_free(&stream->filter);
	array_free(&stream->chain);
	array_free(&stream->made_events);
}

static enum privilege privilege_of(uint16_t misc)
{
	switch (misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_KERNEL:
		return PRIVILEGE_KERNEL;
	case PERF_RECORD_MISC_HYPERVISOR:
		return PRIVILEGE_HYPERVISOR;
	case PERF_RECORD_MISC_GUEST_KERNEL:
		return PRIVILEGE_GUEST_KERNEL;
	case PERF_RECORD_MISC_GUEST_USER:
		return PRIVILEGE_GUEST_USER;
	default:
		return PRIVILEGE_USER;
	}
}

bool samples_admit_site(const struct samples *stream, uint32_t site)
{
	const struct filter *filter = &stream->filter;

	site = site_outermost(stream->sites, site);
	if (stream->input->hide_unresolved && !site_function(stream->sites, site)->name)
		return false;
	return (!filter->dsos && !filter->symbols) ||
	       site_is_listed(stream->sites, site, filter->dsos, filter->symbols);
}

static bool is_excluded(const struct samples *stream, const struct observation *seen)
{
	return !filter_admits_thread(&stream->filter, seen->sample->pid, seen->sample->tid,
				     seen->task->comm) ||
	       (seen->is_sample && !samples_admit_site(stream, seen->place.first));
}

static struct sonde_sample *edit_sample(struct samples *stream)
{
	if (stream->current.sample != &stream->edited)
		stream->edited = *stream->current.sample;
	stream->current.sample = &stream->edited;
	return &stream->edited;
}

/* With --call-graph lbr the user frames are the calls that the branch stack still holds. */
static int chain_from_branches(struct samples *stream, struct sonde_sample *sample)
{
	uint32_t count = 0;

	if (!array_reserve(&stream->chain,
			   (size_t)sample->callchain_count + sample->branch_count + 2))
		return -ENOMEM;
	for (; count < sample->callchain_count; count++) {
		if (sample->callchain[count] == (uint64_t)PERF_CONTEXT_USER)
			break;
		stream->chain.items[count] = sample->callchain[count];
	}
	stream->chain.items[count++] = (uint64_t)PERF_CONTEXT_USER;
	stream->chain.items[count] =
		count < sample->callchain_count ? sample->callchain[count] : sample->branches[0].to;
	count++;
	/* A caller is looked up one byte before its entry, as if that were a return address. */
	for (uint32_t i = 0; i < sample->branch_count; i++)
		stream->chain.items[count++] = sample->branches[i].from + 1;
	sample->callchain = stream->chain.items;
	sample->callchain_count = count;
	stream->current.unwound = true;
	return 0;
}

static int complete_chain(struct samples *stream)
{
	struct observation *seen = &stream->current;
	const struct sonde_sample *sample = seen->sample;

	if (sample->branch_count &&
	    (seen->attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK))
		return chain_from_branches(stream, edit_sample(stream));
	if (!sample->user_registers.abi || (!sample->stack_room_bytes && !sample->callchain_count))
		return 0;
	seen->unwound = sample->stack_room_bytes;
	return unwind_sample(stream->unwinder, seen->task->space, edit_sample(stream));
}

static int place_sample(struct samples *stream)
{
	struct observation *seen = &stream->current;

	seen->privilege = privilege_of(seen->sample->misc);
	seen->place = sites_find(stream->sites, samples_space(stream, seen->task, seen->privilege),
				 seen->sample->ip, seen->privilege, seen->sample->time_ns);
	return seen->place.count ? 0 : -ENOMEM;
}

static struct task *task_of(const struct samples *stream, const struct reader_item *item)
{
	/* perf leaves the trailer empty in the names that it makes up for existing tasks. */
	if (item->record.type == PERF_RECORD_COMM)
		return machine_task(stream->machine, item->sideband.pid, item->sideband.tid);
	return machine_task(stream->machine, item->sample.pid, item->sample.tid);
}

/* Returns 1 if the record gives an observation. */
static int observe(struct samples *stream, const struct reader_item *item)
{
	const struct meta *meta = reader_meta(stream->reader);
	const struct sonde_sample *sample = &item->sample;
	struct observation *seen = &stream->current;
	bool wanted = intervals_admit(&stream->filter.times, sample->time_ns) &&
		      intervals_admit(&stream->filter.cpus, sample->cpu);

	*seen = (struct observation){ .item = item, .event = item->event, .sample = sample };
	seen->is_sample = item->record.type == PERF_RECORD_SAMPLE;
	seen->attr = item->event < 0 ? NULL : &meta->events.items[item->event].attr;
	if (!seen->is_sample || !seen->attr) {
		if (learn_build_ids(stream, meta) ||
		    machine_apply(stream->machine, &item->sideband))
			return -ENOMEM;
		if (!stream->with_sideband || !seen->attr)
			return 0;
	}
	if (!wanted)
		return 0;
	seen->task = task_of(stream, item);
	if (!seen->task || (seen->is_sample && place_sample(stream)))
		return -ENOMEM;
	seen->excluded = is_excluded(stream, seen);
	if (seen->is_sample && !seen->excluded && !stream->without_stacks && complete_chain(stream))
		return -ENOMEM;
	return 1;
}

static void show_progress(const struct samples *stream)
{
	const struct reader_totals *totals = reader_totals(stream->reader);

	stream->input->progress(stream->input->context, totals->done_bytes, totals->total_bytes);
}

/* Returns 1 if the trace gives an observation now. */
static int observe_trace(struct samples *stream, struct sonde_error *error)
{
	struct observation *seen = &stream->current;
	int result;

	do {
		result = stream->auxtrace->next(stream->auxtrace_state, stream->records_ended, seen,
						error);
	} while (result > 0 && !(intervals_admit(&stream->filter.times, seen->sample->time_ns) &&
				 intervals_admit(&stream->filter.cpus, seen->sample->cpu)));
	if (result <= 0)
		return result;
	seen->from_trace = true;
	seen->is_sample = !seen->gap;
	seen->attr = seen->gap ? NULL : &samples_event(stream, (size_t)seen->event)->attr;
	if (!seen->task)
		seen->task = machine_task(stream->machine, seen->sample->pid, seen->sample->tid);
	if (!seen->task || (seen->is_sample && place_sample(stream)))
		return fail_memory(error);
	seen->excluded = is_excluded(stream, seen);
	return 1;
}

/* Returns 1 if the next record gives an observation. */
static int observe_record(struct samples *stream, struct sonde_error *error)
{
	const struct reader_item *item;
	int result, noted;

	set_waiting(stream, true);
	result = reader_next(stream->reader, &item, error);
	set_waiting(stream, false);
	stream->records_ended = !result;
	if (result <= 0)
		return result;
	if (++stream->record_count % RECORDS_PER_PROGRESS_CALL == 0 && stream->input->progress)
		show_progress(stream);
	result = observe(stream, item);
	if (result < 0)
		return fail_memory(error);
	if (!stream->auxtrace || item->record.type == PERF_RECORD_SAMPLE)
		return result;
	noted = stream->auxtrace->note(stream->auxtrace_state, item, error);
	if (noted || !result)
		return noted;
	/* The decoder replaces the task if the record gives its tid to another process. */
	stream->current.task = task_of(stream, item);
	return stream->current.task ? result : fail_memory(error);
}

int samples_next(struct samples *stream, const struct observation **observation,
		 struct sonde_error *error)
{
	*observation = &stream->current;
	for (;;) {
		int result = stream->auxtrace ? observe_trace(stream, error) : 0;

		if (result || stream->records_ended)
			return result;
		result = observe_record(stream, error);
		if (result)
			return result;
	}
}
