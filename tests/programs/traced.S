/* arm64 code for tests/support/etm.py, which makes up traces of it. It is never run. */
#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

FUNCTION(_start)
	bl main
	b _start
END(_start)

FUNCTION(main)
	nop
	bl outer
after_outer:
	cbnz x0, main
	nop
landing:
	nop
	ret
END(main)

FUNCTION(outer)
	nop
	blr x1
after_call:
	cbz x0, leaf
	ret
END(outer)

FUNCTION(leaf)
	nop
	nop
	ret
END(leaf)

FUNCTION(stub)
	br x17
END(stub)

FUNCTION(jumper)
	nop
	br x30
END(jumper)

FUNCTION(waiter)
	svc #0
after_wait:
	ret
END(waiter)

FUNCTION(handler)
	nop
	ret
END(handler)

FUNCTION(trampoline)
	svc #0
after_trampoline:
	ret
END(trampoline)

FUNCTION(recurse)
	cbz x0, after_recursion
	bl recurse
after_recursion:
	ret
END(recurse)
