/* Ten Arm and Thumb functions whose first block stops at the end of a page, and could be read in
 * either instruction set. Each is called once, and has no branch but its return. */
	.syntax unified
	.arch armv7-a

	.macro across state, before, first, second, third
	.text 1
	.balign 4096
	.space 4096 - \before
	.\state
	.type function\@, %function
function\@:
	\first
	\second
	\third
	nop
	bx lr
	.text 0
	.arm
	blx function\@
	.endm

	.text 0
	.arm
	.global _start
_start:
	sub sp, #64
	across thumb, 4, "movs r0, #1", "movs r1, #1"
	across thumb, 4, "movs r0, #1", "add.w r0, r1, #1"
	across thumb, 4, "push {r0}", "add.w r0, r1, #1"
	across thumb, 4, "add.w r0, r1, #1"
	across thumb, 6, "add.w r0, r1, #1", "add.w r0, r1, #1"
	across thumb, 8, "add.w r0, r1, #1", "movs r0, #1", "add.w r0, r1, #1"
	across arm, 4, "push {r0, r1}"
	across arm, 4, "pld [r1, #4]"
	across arm, 8, "mov r0, #1", "pop {r0, r1}"
	across arm, 4, "mov r0, #1"
	mov r0, #0
	mov r7, #1
	svc #0
