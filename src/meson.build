# Each folder adds its files to events_sources (libc alone) or to analysis_sources.
events_sources = []
analysis_sources = emulator_sources

foreach folder : ['base', 'wire', 'ring', 'events', 'core', 'perfdata', 'symbols', 'unwind',
                  'recorder', 'trace', 'profile', 'export', 'browse', 'stat', 'survey']
  subdir(folder)
endforeach

subdir('drivers/coresight')
subdir('drivers/cpum_sf')

analysis_deps = [
  dependency('capstone', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  dependency('inih'),
  dependency('libdeflate'),
  dependency('libdw'),
  dependency('libelf'),
  dependency('libzstd'),
  dependency('zlib'),
  dependency('liblzma'),
  dependency('libtraceevent', include_type: 'system'),
  dependency('threads'),
  cc.find_library('iberty'),
  cc.find_library('m'),
]

events_objects = static_library('events-objects', events_sources, pic: true,
  include_directories: internal_includes, gnu_symbol_visibility: 'hidden')
analysis_objects = static_library('analysis-objects', analysis_sources, pic: true,
  include_directories: internal_includes, gnu_symbol_visibility: 'hidden',
  dependencies: analysis_deps)

exports = files('exports.map')
# nodelete: the core may leave a signal handler and a thread destructor behind.
# One script serves both libraries, and the smaller lacks most of its names.
export_args = cc.get_supported_link_arguments('-Wl,--undefined-version')
export_args += ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']

libsonde_events = shared_library('sonde-events', link_whole: events_objects, install: true,
  version: meson.project_version(), link_args: export_args, link_depends: exports)
libsonde = shared_library('sonde', link_whole: [events_objects, analysis_objects], install: true,
  version: meson.project_version(), link_args: export_args, link_depends: exports,
  dependencies: analysis_deps)

# The command links the objects in, which saves a shared-library load on every start.
sonde_static = declare_dependency(link_with: [analysis_objects, events_objects],
  include_directories: public_includes, dependencies: analysis_deps)
