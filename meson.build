project('sonde', 'c', version: '0.1.0', license: 'MIT', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=true',
                    'libdir=lib'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DSONDE_VERSION="@0@"'.format(meson.project_version()),
  '-DSONDE_LIBDIR="@0@"'.format(get_option('libdir')),
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef', '-Wvla',
  '-Wwrite-strings', '-Wpointer-arith', '-Wno-format-nonliteral',
  cc.get_supported_arguments('-Wno-format-truncation'), language: 'c')

public_includes = include_directories('include')
internal_includes = include_directories('include', 'src', '.')

subdir('web')
subdir('emulator')
subdir('src')
subdir('cli')
sonde = executable('sonde', cli_sources, dependencies: [sonde_static, curses_headers],
  install: true)
subdir('examples')
subdir('fuzz')
subdir('tests/unit')

if not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  subdir('packaging')
endif
