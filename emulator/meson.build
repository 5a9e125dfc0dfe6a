# The machine and its device models are part of libsonde. Their headers are "emulator/NAME.h".
emulator_sources = files(
  'blocks.c',
  'command.c',
  'counters.c',
  'devices.c',
  'emulator.c',
  'endings.c',
  'loop.c',
  'mail.c',
  'program.c',
  'qemu.c',
  'replay.c',
  'sampled.c',
  'shadow.c',
  'threads.c',
)
subdir('plugin')
subdir('encoders')
subdir('coresight')
subdir('s390')
