/* Prints the heaviest stack of a recording: hottest_stack [RECORDING] */
#include <inttypes.h>
#include <stdio.h>

#include <sonde/profile.h>

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "perf.data";
	struct sonde_input input = { .size = sizeof(input), .paths = &path, .path_count = 1 };
	const struct sonde_stack *stack;
	const struct sonde_frame *frame;
	struct sonde_profile *profile;
	struct sonde_error error;
	uint64_t most_weight = 0;
	size_t hottest = 0;

	if (sonde_profile_load(&input, &profile, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	for (size_t index = 0; (stack = sonde_profile_stack(profile, index)); index++) {
		if (stack->weight > most_weight) {
			most_weight = stack->weight;
			hottest = index;
		}
	}
	for (size_t depth = 0; (frame = sonde_profile_frame(profile, hottest, depth)); depth++)
		printf("%s%s, at %#" PRIx64 " in %s\n", frame->function ? frame->function : "?",
		       frame->inlined ? " (inlined)" : "", frame->offset, frame->dso);
	sonde_profile_free(profile);
	return 0;
}
