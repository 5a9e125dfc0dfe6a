#include "export/report_fields.h"

#include <stdio.h>

static const char *const measure_names[MEASURE_KEY] = {
	[MEASURE_TOTAL] = "overhead_children",
	[MEASURE_SELF] = "overhead",
	[MEASURE_SAMPLES] = "sample",
	[MEASURE_PERIOD] = "period",
};

static void add_field(struct report_fields *fields, enum measure measure, size_t key)
{
	for (size_t i = 0; i < fields->count; i++) {
		if (fields->items[i].measure == measure && fields->items[i].key == key)
			return;
	}
	fields->items[fields->count++] = (struct report_field){ measure, key };
}

static int add_named(struct report_fields *fields, struct sort_order *order, const char *name,
		     struct sonde_error *error)
{
	int result;

	for (enum measure measure = 0; measure < MEASURE_KEY; measure++) {
		if (!strcmp(name, measure_names[measure])) {
			add_field(fields, measure, 0);
			return 0;
		}
	}
	result = sort_order_add(order, name);
	if (result >= 0) {
		add_field(fields, MEASURE_KEY, (size_t)result);
		return 0;
	}
	result = fail(error, EINVAL, "--fields '%s' is not supported", name);
	error_remedy(error, "the fields are overhead, overhead_children, sample, period and the "
			    "keys of --sort");
	return result;
}

static int add_listed(struct report_fields *fields, struct sort_order *order, const char *list,
		      struct sonde_error *error)
{
	int result = 0;

	for (list += strspn(list, "+, "); *list && !result; list += strspn(list, ", ")) {
		size_t length = strcspn(list, ", ");
		char name[32];

		snprintf(name, sizeof(name), "%.*s", (int)MIN(length, sizeof(name)), list);
		result = add_named(fields, order, name, error);
		list += length;
	}
	return result;
}

int report_fields_choose(struct report_fields *fields, struct sort_order *order,
			 const struct sonde_report_options *options, struct sonde_error *error)
{
	bool exact = options->fields && options->fields[0] != '+';
	int result = 0;

	*fields = (struct report_fields){ 0 };
	*order = (struct sort_order){ 0 };
	if (!exact || options->sort)
		result = sort_order_parse(order, options->sort, error);
	if (!exact) {
		add_field(fields, MEASURE_TOTAL, 0);
		add_field(fields, MEASURE_SELF, 0);
	}
	if (!result && options->fields)
		result = add_listed(fields, order, options->fields, error);
	if (!result && !order->count)
		result = sort_order_parse(order, NULL, error);
	if (options->show_samples)
		add_field(fields, MEASURE_SAMPLES, 0);
	if (options->show_period)
		add_field(fields, MEASURE_PERIOD, 0);
	for (size_t key = 0; key < order->count; key++)
		add_field(fields, MEASURE_KEY, key);
	return result;
}
