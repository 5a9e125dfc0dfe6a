# A parallel build to profile: many short compiler processes.
SOURCES = $(wildcard $(ROOT)/src/base/*.c $(ROOT)/src/wire/*.c $(ROOT)/src/profile/*.c)
CHECKS = $(SOURCES:=.compiled)

.PHONY: all $(CHECKS)
all: $(CHECKS)

$(CHECKS): %.compiled:
	gcc -O2 -D_GNU_SOURCE -DSONDE_VERSION='""' -I$(ROOT)/include -I$(ROOT)/src -c $* -o /dev/null
