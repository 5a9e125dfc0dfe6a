#include "profile/filter.h"

#include <ctype.h>

#include "base/error.h"

#define NS_PER_SECOND 1000000000ULL
#define WHOLE_SHARE 1000000ULL

static bool take(const char **text, char wanted)
{
	bool found = **text == wanted;

	*text += found;
	return found;
}

/* Reads a decimal number as a multiple of 1/scale, without the rounding of floating point. */
static bool take_number(const char **text, uint64_t scale, uint64_t *value)
{
	if (!isdigit((unsigned char)**text))
		return false;
	for (*value = 0; isdigit((unsigned char)**text); ++*text) {
		if (*value > UINT64_MAX / 10 / scale - 1)
			return false;
		*value = *value * 10 + (uint64_t)(**text - '0');
	}
	*value *= scale;
	if (scale > 1 && take(text, '.')) {
		for (; isdigit((unsigned char)**text); ++*text) {
			scale /= 10;
			*value += (uint64_t)(**text - '0') * scale;
		}
	}
	return true;
}

static bool take_ids(const char **text, struct interval *ids)
{
	if (!take_number(text, 1, &ids->first))
		return false;
	ids->last = ids->first;
	return !take(text, '-') || take_number(text, 1, &ids->last);
}

static bool take_seconds(const char **text, struct interval *span)
{
	*span = (struct interval){ .last = UINT64_MAX };
	if (**text != ',' && !take_number(text, NS_PER_SECOND, &span->first))
		return false;
	if (!take(text, ',') || !**text || **text == ' ')
		return true;
	return take_number(text, NS_PER_SECOND, &span->last);
}

static bool take_shares(const char **text, struct interval *span)
{
	uint64_t share, slice = 1;

	if (!take_number(text, WHOLE_SHARE / 100, &share) || !take(text, '%'))
		return false;
	if (take(text, '-')) {
		span->first = share;
		return take_number(text, WHOLE_SHARE / 100, &span->last) && take(text, '%') &&
		       span->last <= WHOLE_SHARE;
	}
	if (take(text, '/') && !take_number(text, 1, &slice))
		return false;
	*span = (struct interval){ .first = share * (slice - 1), .last = share * slice };
	return share && slice && slice <= WHOLE_SHARE / share;
}

struct list_syntax {
	bool (*take_item)(const char **text, struct interval *item);
	char separator;
	const char *example;
};

static const struct list_syntax id_syntax = { take_ids, ',', "0,2-3" };
static const struct list_syntax second_syntax = { take_seconds, ' ', "12.5,13 or 0%-50%" };
static const struct list_syntax share_syntax = { take_shares, ',', "10%/2 or 0%-50%" };

static int parse_list(struct intervals *intervals, const char *option, const char *text,
		      const struct list_syntax *syntax, struct sonde_error *error)
{
	const char *at = text;
	struct interval item;
	int result;

	if (!text)
		return 0;
	while (syntax->take_item(&at, &item) && item.first <= item.last) {
		if (!array_push(&intervals->list, item))
			return fail_memory(error);
		if (!*at)
			return 0;
		if (!take(&at, syntax->separator))
			break;
	}
	result = fail(error, EINVAL, "%s '%s' is malformed or out of range", option, text);
	error_remedy(error, "write it like %s", syntax->example);
	return result;
}

int filter_parse(struct filter *filter, const struct sonde_input *input, struct sonde_error *error)
{
	int result;

	*filter = (struct filter){ .comms = input->comms,
				   .dsos = input->dsos,
				   .symbols = input->symbols,
				   .times_are_shares = input->time && strchr(input->time, '%') };
	result = parse_list(&filter->pids, "--pid", input->pids, &id_syntax, error);
	if (!result)
		result = parse_list(&filter->tids, "--tid", input->tids, &id_syntax, error);
	if (!result)
		result = parse_list(&filter->cpus, "--cpu", input->cpus, &id_syntax, error);
	if (!result)
		result = parse_list(&filter->times, "--time", input->time,
				    filter->times_are_shares ? &share_syntax : &second_syntax,
				    error);
	return result;
}

static uint64_t share_of(uint64_t span_ns, uint64_t share)
{
	return span_ns / WHOLE_SHARE * share + span_ns % WHOLE_SHARE * share / WHOLE_SHARE;
}

void filter_fix_times(struct filter *filter, uint64_t first_ns, uint64_t last_ns)
{
	for (size_t i = 0; i < filter->times.list.count; i++) {
		struct interval *span = &filter->times.list.items[i];
		/* Neighbouring slices must not share a sample. */
		bool open_ended = span->last < WHOLE_SHARE;

		/* Samples from AUX blocks can be older than the first time that the file gives. */
		if (span->first)
			span->first = first_ns + share_of(last_ns - first_ns, span->first);
		span->last = first_ns + share_of(last_ns - first_ns, span->last);
		span->last -= open_ended && span->last;
	}
	filter->times_are_shares = false;
}

void filter_free(struct filter *filter)
{
	array_free(&filter->pids.list);
	array_free(&filter->tids.list);
	array_free(&filter->cpus.list);
	array_free(&filter->times.list);
}

bool name_is_listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; length && (at = strstr(at, name)); at++) {
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	}
	return false;
}

bool filter_admits_thread(const struct filter *filter, uint32_t pid, uint32_t tid, const char *comm)
{
	return intervals_admit(&filter->pids, pid) && intervals_admit(&filter->tids, tid) &&
	       (!filter->comms || name_is_listed(filter->comms, comm));
}
