#include "export/executed_choice.h"

#include "symbols/binary.h"

bool executed_same_build(const struct module *one, const struct module *other)
{
	const struct build_id *ours, *theirs;

	if (one == other || !one->image || !other->image)
		return one == other;
	ours = &image_info(one->image)->build_id;
	theirs = &image_info(other->image)->build_id;
	if (ours->size_bytes && theirs->size_bytes)
		return build_id_equal(ours, theirs);
	/* The file is refused for a recording that is older than it. */
	return one->path == other->path && image_elf(one->image) && image_elf(other->image);
}

/* A library may have an interpreter too, as the C library has, but then it has a name. */
static bool is_program(struct image *image)
{
	Elf *elf = image_info(image)->kind == IMAGE_FILE ? image_elf(image) : NULL;
	bool interpreted = false, has_soname = false;
	GElf_Phdr segment;
	GElf_Ehdr header;
	GElf_Dyn entry;

	if (!elf || !gelf_getehdr(elf, &header))
		return false;
	for (int i = 0; i < header.e_phnum && gelf_getphdr(elf, i, &segment); i++) {
		Elf_Data *data = segment.p_type == PT_DYNAMIC
					 ? elf_getdata_rawchunk(elf, (int64_t)segment.p_offset,
								segment.p_filesz, ELF_T_DYN)
					 : NULL;

		interpreted |= segment.p_type == PT_INTERP;
		for (int j = 0; data && gelf_getdyn(data, j, &entry); j++) {
			if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE))
				return true;
			has_soname |= entry.d_tag == DT_SONAME;
		}
	}
	return header.e_type == ET_EXEC || (interpreted && !has_soname);
}

static bool is_candidate(const struct module *module, const char *dsos)
{
	if (!dsos)
		return is_program(module->image);
	return name_is_listed(dsos, module->name) || name_is_listed(dsos, module->path);
}

static int fail_without_branches(struct sonde_error *error)
{
	int result = fail(error, ENODATA, "this format needs hardware trace or branch stacks");

	error_remedy(error, "record with -b or -e cs_etm//u; an Arm program can also run under "
			    "'record --emulate -e cs_etm//u'");
	return result;
}

static int fail_without_candidate(const struct export_job *job, const struct module *busiest)
{
	const char *dsos = job->input->dsos;
	int result = fail(job->error, ENODATA, "no code of %s is known to have run",
			  dsos ? dsos : "a main program");

	if (busiest)
		error_remedy(job->error,
			     "--symfs finds binaries, and --dsos chooses another, such as %s",
			     busiest->name);
	else
		error_remedy(job->error, "check the filters; --symfs finds the binaries that ran");
	return result;
}

static int judge_choice(const struct export_job *job, const uint64_t *weights, size_t chosen)
{
	const struct module *modules = job->profile->sites.modules.items;
	const char *dsos = job->input->dsos;
	int result;

	if (!image_elf(modules[chosen].image)) {
		result = fail(job->error, ENOENT, "the build of %s that ran is not to be found",
			      modules[chosen].path);
		error_remedy(job->error,
			     "give its folder with --symfs, or the kernel with --vmlinux");
		return result;
	}
	for (size_t i = MODULE_UNKNOWN + 1; i < job->profile->sites.modules.count; i++) {
		if (!weights[i] || executed_same_build(&modules[i], &modules[chosen]))
			continue;
		if (modules[i].path == modules[chosen].path) {
			notify(&job->notifier, "another build of %s ran too, and is left out",
			       modules[i].path);
		} else if (dsos && is_candidate(&modules[i], dsos)) {
			result =
				fail(job->error, EINVAL,
				     "this format describes one binary, but --dsos names %s and %s",
				     modules[chosen].path, modules[i].path);
			error_remedy(job->error, "export each on its own");
			return result;
		}
	}
	if (!dsos)
		notify(&job->notifier, "this describes %s; --dsos chooses another binary",
		       modules[chosen].path);
	return (int)chosen;
}

int executed_choose(const struct export_job *job)
{
	const struct profile_trace *trace = &job->profile->trace;
	const struct module *modules = job->profile->sites.modules.items;
	size_t count = job->profile->sites.modules.count, chosen = 0, busiest = 0;
	uint64_t *weights;
	int result;

	if (!trace->present && !trace->has_branch_stacks)
		return fail_without_branches(job->error);
	weights = calloc(count, sizeof(*weights));
	if (!weights)
		return fail_memory(job->error);
	for (size_t i = 0; i < trace->ranges.count; i++) {
		const struct profile_range *range = &trace->ranges.items[i];

		if (range->module != MODULE_UNKNOWN)
			weights[range->module] += range->count * range->size_bytes + 1;
	}
	for (size_t i = MODULE_UNKNOWN + 1; i < count; i++) {
		if (weights[i] > weights[busiest])
			busiest = i;
		if (weights[i] > weights[chosen] && is_candidate(&modules[i], job->input->dsos))
			chosen = i;
	}
	result = chosen ? judge_choice(job, weights, chosen)
			: fail_without_candidate(job, busiest ? &modules[busiest] : NULL);
	free(weights);
	return result;
}
