<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libsonde.so.0'>
  <elf-function-symbols>
    <elf-symbol name='sonde_annotate' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_draw' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_press' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_print' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_browser_update' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_check_machine' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_count_state_name' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_read' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_reset' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_stop' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_diff_count_growth' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_diff_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_diff_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_diff_write' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_emulated_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_emulated_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_emulated_sampler' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_emulated_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_emulated_wait' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_events_encode' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_export' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_list_events' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_overflow_event' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_overflow_pass_on' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_profile_frame' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_profile_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_profile_load' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_profile_stack' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_record_type_name' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_dump' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_run' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_stop' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_summary' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recorder_wait' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_close' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_describe' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_event' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_next' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_open' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_rate_change' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_record_count' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_recording_totals' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_report' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_fd' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_next' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_next_aux' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_pause' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_resume' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_state' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_ring_wait' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_arm' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_next' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_ring' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_set_frequency' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_set_period' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_stop' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sampler_totals' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_script' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_sink_read' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_source_disable' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_source_enable' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_source_register' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_command_status' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_read' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_signal' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_stat_wait' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_close' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_count' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_instruction' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_next_bytes' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_next_packet' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_next_ranges' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_open' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_problem' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_source' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_trace_totals' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_version' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='doctor.c' language='LANG_C11'>
    <class-decl name='sonde_check' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='subject' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='obstacle' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cause' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='remedy' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='details' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sonde_check_fn' type-id='type-id-3' id='type-id-4'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-5'/>
    <pointer-type-def type-id='type-id-5' size-in-bits='64' id='type-id-6'/>
    <pointer-type-def type-id='type-id-4' size-in-bits='64' id='type-id-7'/>
    <function-decl name='sonde_check_machine' mangled-name='sonde_check_machine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_check_machine@@SONDE_0.1'>
      <parameter type-id='type-id-7' name='visit'/>
      <parameter type-id='type-id-8' name='context'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-3'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-6'/>
      <return type-id='type-id-10'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='stat.c' language='LANG_C11'>
    <enum-decl name='target_kind' id='type-id-11'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='TARGET_COMMAND' value='0'/>
      <enumerator name='TARGET_TASKS' value='1'/>
      <enumerator name='TARGET_CPUS' value='2'/>
    </enum-decl>
    <class-decl name='notifier' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='function' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_stat' size-in-bits='4928' is-struct='yes' visibility='default' id='type-id-15'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='options' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='notifier' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='backend' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='command' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='target' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='list' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='set' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='started' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3272'>
        <var-decl name='counting' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3280'>
        <var-decl name='ended' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='start_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3392'>
        <var-decl name='covered_from_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3456'>
        <var-decl name='end_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='cpus_seen_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='usages' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3776'>
        <var-decl name='first_thread' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='rows' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='counts' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='reading' type-id='type-id-28' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_stat_count' size-in-bits='832' is-struct='yes' visibility='default' id='type-id-29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='event' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='unit' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cgroup' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='unit_scale' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='config' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='scope' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='cpu' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='tid' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='thread_name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='state' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='value' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='enabled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='running_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_stat_options' size-in-bits='704' is-struct='yes' visibility='default' id='type-id-16'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='command' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='target' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='events' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='filters' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='delay_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='split' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='detail' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='496'>
        <var-decl name='no_inherit' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='emulation' type-id='type-id-38' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_stat_reading' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='counts' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='elapsed_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='has_times' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='system_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='stat_row' size-in-bits='1216' is-struct='yes' visibility='default' id='type-id-40'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='event' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='place' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='before' type-id='type-id-41' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='stat_usage' size-in-bits='896' is-struct='yes' visibility='default' id='type-id-42'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='before' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='now' type-id='type-id-25' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='target' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-19'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cpus' type-id='type-id-43' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cpus_chosen' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='hotplug' type-id='type-id-44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='named' type-id='type-id-45' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='ended_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='threads' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='cgroup_fds' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='descriptor_limit' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='target_task' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='whole_process' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='start_ticks' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-47'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-50' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__3' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-26'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-51' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-24'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-52' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-53' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <pointer-type-def type-id='type-id-54' size-in-bits='64' id='type-id-18'/>
    <qualified-type-def type-id='type-id-15' const='yes' id='type-id-55'/>
    <pointer-type-def type-id='type-id-55' size-in-bits='64' id='type-id-56'/>
    <qualified-type-def type-id='type-id-29' const='yes' id='type-id-57'/>
    <pointer-type-def type-id='type-id-57' size-in-bits='64' id='type-id-58'/>
    <qualified-type-def type-id='type-id-58' const='yes' id='type-id-59'/>
    <pointer-type-def type-id='type-id-59' size-in-bits='64' id='type-id-39'/>
    <pointer-type-def type-id='type-id-58' size-in-bits='64' id='type-id-27'/>
    <qualified-type-def type-id='type-id-16' const='yes' id='type-id-60'/>
    <pointer-type-def type-id='type-id-60' size-in-bits='64' id='type-id-61'/>
    <qualified-type-def type-id='type-id-28' const='yes' id='type-id-62'/>
    <pointer-type-def type-id='type-id-62' size-in-bits='64' id='type-id-63'/>
    <pointer-type-def type-id='type-id-63' size-in-bits='64' id='type-id-64'/>
    <pointer-type-def type-id='type-id-15' size-in-bits='64' id='type-id-65'/>
    <pointer-type-def type-id='type-id-65' size-in-bits='64' id='type-id-66'/>
    <pointer-type-def type-id='type-id-40' size-in-bits='64' id='type-id-51'/>
    <pointer-type-def type-id='type-id-42' size-in-bits='64' id='type-id-52'/>
    <pointer-type-def type-id='type-id-48' size-in-bits='64' id='type-id-53'/>
    <class-decl name='backend_command' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-54'/>
    <class-decl name='cpu_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-43'/>
    <class-decl name='hotplug' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-44'/>
    <class-decl name='event_reading' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-41'/>
    <class-decl name='task_id' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-49'/>
    <class-decl name='task_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-46'/>
    <function-decl name='sonde_stat_new' mangled-name='sonde_stat_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_new@@SONDE_0.1'>
      <parameter type-id='type-id-61' name='options'/>
      <parameter type-id='type-id-66' name='stat'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_start' mangled-name='sonde_stat_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_start@@SONDE_0.1'>
      <parameter type-id='type-id-65' name='stat'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_wait' mangled-name='sonde_stat_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_wait@@SONDE_0.1'>
      <parameter type-id='type-id-65' name='stat'/>
      <parameter type-id='type-id-23' name='until_ns'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_read' mangled-name='sonde_stat_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_read@@SONDE_0.1'>
      <parameter type-id='type-id-65' name='stat'/>
      <parameter type-id='type-id-64' name='reading'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_signal' mangled-name='sonde_stat_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_signal@@SONDE_0.1'>
      <parameter type-id='type-id-65' name='stat'/>
      <parameter type-id='type-id-10' name='signal'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_command_status' mangled-name='sonde_stat_command_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_command_status@@SONDE_0.1'>
      <parameter type-id='type-id-56' name='stat'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_stat_free' mangled-name='sonde_stat_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_stat_free@@SONDE_0.1'>
      <parameter type-id='type-id-65' name='stat'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <class-decl name='task_usage' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-25'/>
    <function-type size-in-bits='64' id='type-id-68'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-2'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-69'/>
    <qualified-type-def type-id='type-id-69' const='yes' id='type-id-70'/>
    <pointer-type-def type-id='type-id-70' size-in-bits='64' id='type-id-2'/>
    <function-decl name='sonde_version' mangled-name='sonde_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_version@@SONDE_0.1'>
      <return type-id='type-id-2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='record_names.c' language='LANG_C11'>
    <typedef-decl name='__uint32_t' type-id='type-id-71' id='type-id-72'/>
    <typedef-decl name='uint32_t' type-id='type-id-72' id='type-id-31'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-71'/>
    <function-decl name='sonde_record_type_name' mangled-name='sonde_record_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_record_type_name@@SONDE_0.1'>
      <parameter type-id='type-id-31' name='type'/>
      <return type-id='type-id-2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='counters.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-73' size-in-bits='7424' id='type-id-74'>
      <subrange length='928' type-id='type-id-75' id='type-id-76'/>
    </array-type-def>
    <type-decl name='bool' size-in-bits='8' id='type-id-22'/>
    <type-decl name='long long int' size-in-bits='64' id='type-id-77'/>
    <class-decl name='counter' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-78'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='blank' type-id='type-id-79' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='page' type-id='type-id-80' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='counter_group' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-81'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='slots' type-id='type-id-82' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='first' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='end' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='grouped' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='perf_event_mmap_page' size-in-bits='8704' is-struct='yes' visibility='default' id='type-id-83'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='version' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='compat_version' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lock' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='index' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='type-id-85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='time_enabled' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='time_running' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='' type-id='type-id-87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pmc_width' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='time_shift' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='time_mult' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='time_offset' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='time_zero' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='size' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='__reserved_1' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='time_cycles' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='time_mask' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='__reserved' type-id='type-id-74' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8192'>
        <var-decl name='data_head' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8256'>
        <var-decl name='data_tail' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8320'>
        <var-decl name='data_offset' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8384'>
        <var-decl name='data_size' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8448'>
        <var-decl name='aux_head' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8512'>
        <var-decl name='aux_tail' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8576'>
        <var-decl name='aux_offset' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8640'>
        <var-decl name='aux_size' type-id='type-id-86' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_count' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-79'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='raw_value' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='enabled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='running_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reason' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='state' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_counters' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-89'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='set' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='counters' type-id='type-id-90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='at_reset' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='groups' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='registers' type-id='type-id-93' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='reader' type-id='type-id-94' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-95'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cap_bit0' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1'>
        <var-decl name='cap_bit0_is_deprecated' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2'>
        <var-decl name='cap_user_rdpmc' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3'>
        <var-decl name='cap_user_time' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4'>
        <var-decl name='cap_user_time_zero' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5'>
        <var-decl name='cap_user_time_short' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6'>
        <var-decl name='cap_____res' type-id='type-id-86' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-92'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__s64' type-id='type-id-77' id='type-id-85'/>
    <typedef-decl name='__u16' type-id='type-id-97' id='type-id-88'/>
    <typedef-decl name='__u32' type-id='type-id-71' id='type-id-84'/>
    <typedef-decl name='__u64' type-id='type-id-98' id='type-id-86'/>
    <typedef-decl name='__u8' type-id='type-id-99' id='type-id-73'/>
    <typedef-decl name='__uint64_t' type-id='type-id-75' id='type-id-100'/>
    <typedef-decl name='pthread_t' type-id='type-id-75' id='type-id-101'/>
    <typedef-decl name='size_t' type-id='type-id-75' id='type-id-33'/>
    <typedef-decl name='uint64_t' type-id='type-id-100' id='type-id-23'/>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-87'>
      <data-member access='public'>
        <var-decl name='capabilities' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='' type-id='type-id-95' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unsigned char' size-in-bits='8' id='type-id-99'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-75'/>
    <type-decl name='unsigned long long int' size-in-bits='64' id='type-id-98'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-97'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-17'/>
    <qualified-type-def type-id='type-id-103' const='yes' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-82'/>
    <qualified-type-def type-id='type-id-105' const='yes' id='type-id-106'/>
    <pointer-type-def type-id='type-id-106' size-in-bits='64' id='type-id-93'/>
    <pointer-type-def type-id='type-id-78' size-in-bits='64' id='type-id-90'/>
    <pointer-type-def type-id='type-id-81' size-in-bits='64' id='type-id-96'/>
    <pointer-type-def type-id='type-id-83' size-in-bits='64' id='type-id-80'/>
    <pointer-type-def type-id='type-id-101' size-in-bits='64' id='type-id-94'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-91'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-107'/>
    <type-decl name='void' id='type-id-67'/>
    <class-decl name='backend' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-102'/>
    <function-decl name='sonde_counters_free' mangled-name='sonde_counters_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_free@@SONDE_0.1'>
      <parameter type-id='type-id-107' name='counters'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <class-decl name='event_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-20'/>
    <class-decl name='event_slot' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-103'/>
    <class-decl name='event_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-21'/>
    <class-decl name='user_registers' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-105'/>
  </abi-instr>
  <abi-instr address-size='64' path='counters_read.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='type-id-10'/>
    <qualified-type-def type-id='type-id-89' const='yes' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-109'/>
    <function-decl name='sonde_counters_start' mangled-name='sonde_counters_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_start@@SONDE_0.1'>
      <parameter type-id='type-id-107' name='counters'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_counters_stop' mangled-name='sonde_counters_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_stop@@SONDE_0.1'>
      <parameter type-id='type-id-107' name='counters'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_counters_read' mangled-name='sonde_counters_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_read@@SONDE_0.1'>
      <parameter type-id='type-id-109' name='counters'/>
      <parameter type-id='type-id-91' name='counts'/>
      <parameter type-id='type-id-33' name='capacity'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_counters_reset' mangled-name='sonde_counters_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_reset@@SONDE_0.1'>
      <parameter type-id='type-id-107' name='counters'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_count_state_name' mangled-name='sonde_count_state_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_count_state_name@@SONDE_0.1'>
      <parameter type-id='type-id-31' name='state'/>
      <return type-id='type-id-2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='encode.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-69' size-in-bits='2048' id='type-id-110'>
      <subrange length='256' type-id='type-id-75' id='type-id-111'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-69' size-in-bits='4096' id='type-id-112'>
      <subrange length='512' type-id='type-id-75' id='type-id-113'/>
    </array-type-def>
    <class-decl name='perf_event_attr' size-in-bits='1024' is-struct='yes' visibility='default' id='type-id-114'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='size' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='config' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='' type-id='type-id-115' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sample_type' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='read_format' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='disabled' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='321'>
        <var-decl name='inherit' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='322'>
        <var-decl name='pinned' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='323'>
        <var-decl name='exclusive' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='324'>
        <var-decl name='exclude_user' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='325'>
        <var-decl name='exclude_kernel' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='326'>
        <var-decl name='exclude_hv' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='327'>
        <var-decl name='exclude_idle' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='mmap' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='329'>
        <var-decl name='comm' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='330'>
        <var-decl name='freq' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='331'>
        <var-decl name='inherit_stat' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='332'>
        <var-decl name='enable_on_exec' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='333'>
        <var-decl name='task' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='334'>
        <var-decl name='watermark' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='335'>
        <var-decl name='precise_ip' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='337'>
        <var-decl name='mmap_data' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='338'>
        <var-decl name='sample_id_all' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='339'>
        <var-decl name='exclude_host' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='340'>
        <var-decl name='exclude_guest' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='341'>
        <var-decl name='exclude_callchain_kernel' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='342'>
        <var-decl name='exclude_callchain_user' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='343'>
        <var-decl name='mmap2' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='344'>
        <var-decl name='comm_exec' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='345'>
        <var-decl name='use_clockid' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='346'>
        <var-decl name='context_switch' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='347'>
        <var-decl name='write_backward' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='348'>
        <var-decl name='namespaces' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='349'>
        <var-decl name='ksymbol' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='350'>
        <var-decl name='bpf_event' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='351'>
        <var-decl name='aux_output' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='cgroup' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='353'>
        <var-decl name='text_poke' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='354'>
        <var-decl name='build_id' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='355'>
        <var-decl name='inherit_thread' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='356'>
        <var-decl name='remove_on_exec' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='357'>
        <var-decl name='sigtrap' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='358'>
        <var-decl name='__reserved_1' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='bp_type' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='' type-id='type-id-117' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='' type-id='type-id-118' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='branch_sample_type' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='sample_regs_user' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='sample_stack_user' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='clockid' type-id='type-id-119' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='sample_regs_intr' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='aux_watermark' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='sample_max_stack' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='880'>
        <var-decl name='__reserved_2' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='aux_sample_size' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='__reserved_3' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='sig_data' type-id='type-id-86' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_error' size-in-bits='6176' is-struct='yes' visibility='default' id='type-id-120'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='message' type-id='type-id-112' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4128'>
        <var-decl name='remedy' type-id='type-id-110' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__s32' type-id='type-id-10' id='type-id-119'/>
    <union-decl name='__anonymous_union__1' size-in-bits='32' is-anonymous='yes' visibility='default' id='type-id-116'>
      <data-member access='public'>
        <var-decl name='wakeup_events' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='wakeup_watermark' type-id='type-id-84' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__2' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-117'>
      <data-member access='public'>
        <var-decl name='bp_addr' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='kprobe_func' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='uprobe_path' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='config1' type-id='type-id-86' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__3' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-118'>
      <data-member access='public'>
        <var-decl name='bp_len' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='kprobe_addr' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='probe_offset' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='config2' type-id='type-id-86' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-115'>
      <data-member access='public'>
        <var-decl name='sample_period' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sample_freq' type-id='type-id-86' visibility='default'/>
      </data-member>
    </union-decl>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-121'/>
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-9'/>
    <function-decl name='sonde_events_encode' mangled-name='sonde_events_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_events_encode@@SONDE_0.1'>
      <parameter type-id='type-id-2' name='events'/>
      <parameter type-id='type-id-121' name='attrs'/>
      <parameter type-id='type-id-33' name='attr_size'/>
      <parameter type-id='type-id-33' name='capacity'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='control.c' language='LANG_C11'>
    <class-decl name='sonde_source_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-122'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sink' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='address' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-122' const='yes' id='type-id-123'/>
    <pointer-type-def type-id='type-id-123' size-in-bits='64' id='type-id-124'/>
    <pointer-type-def type-id='type-id-31' size-in-bits='64' id='type-id-125'/>
    <class-decl name='sonde_emulated' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-126'/>
    <function-decl name='sonde_source_enable' mangled-name='sonde_source_enable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_source_enable@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-10' name='cpu'/>
      <parameter type-id='type-id-124' name='options'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_source_disable' mangled-name='sonde_source_disable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_source_disable@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-10' name='cpu'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_source_register' mangled-name='sonde_source_register' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_source_register@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-10' name='cpu'/>
      <parameter type-id='type-id-31' name='offset'/>
      <parameter type-id='type-id-125' name='value'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sink_read' mangled-name='sonde_sink_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sink_read@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-2' name='sink'/>
      <parameter type-id='type-id-8' name='frames'/>
      <parameter type-id='type-id-128' name='size_bytes'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sampled.c' language='LANG_C11'>
    <class-decl name='sonde_emulation' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-129'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sysroot' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='settings' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cpu_count' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <pointer-type-def type-id='type-id-69' size-in-bits='64' id='type-id-130'/>
    <qualified-type-def type-id='type-id-130' const='yes' id='type-id-131'/>
    <pointer-type-def type-id='type-id-131' size-in-bits='64' id='type-id-34'/>
    <qualified-type-def type-id='type-id-129' const='yes' id='type-id-132'/>
    <pointer-type-def type-id='type-id-132' size-in-bits='64' id='type-id-38'/>
    <pointer-type-def type-id='type-id-10' size-in-bits='64' id='type-id-50'/>
    <pointer-type-def type-id='type-id-133' size-in-bits='64' id='type-id-127'/>
    <pointer-type-def type-id='type-id-127' size-in-bits='64' id='type-id-134'/>
    <class-decl name='sonde_emulated' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-133'/>
    <function-decl name='sonde_emulated_new' mangled-name='sonde_emulated_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_emulated_new@@SONDE_0.1'>
      <parameter type-id='type-id-34' name='command'/>
      <parameter type-id='type-id-38' name='emulation'/>
      <parameter type-id='type-id-2' name='events'/>
      <parameter type-id='type-id-135' name='options'/>
      <parameter type-id='type-id-134' name='emulated'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_emulated_sampler' mangled-name='sonde_emulated_sampler' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_emulated_sampler@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <return type-id='type-id-136'/>
    </function-decl>
    <function-decl name='sonde_emulated_start' mangled-name='sonde_emulated_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_emulated_start@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_emulated_wait' mangled-name='sonde_emulated_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_emulated_wait@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <parameter type-id='type-id-10' name='block'/>
      <parameter type-id='type-id-50' name='status'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_emulated_free' mangled-name='sonde_emulated_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_emulated_free@@SONDE_0.1'>
      <parameter type-id='type-id-127' name='emulated'/>
      <return type-id='type-id-67'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='browser.c' language='LANG_C11'>
    <enum-decl name='view' id='type-id-137'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='VIEW_OUTLINE' value='0'/>
      <enumerator name='VIEW_CODE' value='1'/>
      <enumerator name='VIEW_HELP' value='2'/>
      <enumerator name='VIEW_TRUST' value='3'/>
      <enumerator name='VIEW_COUNT' value='4'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='type-id-138' size-in-bits='768' id='type-id-139'>
      <subrange length='4' type-id='type-id-75' id='type-id-140'/>
    </array-type-def>
    <class-decl name='position' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-138'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='selected' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='top' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shift_columns' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_browser' size-in-bits='21440' is-struct='yes' visibility='default' id='type-id-141'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='input' type-id='type-id-142' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='options' type-id='type-id-143' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='report' type-id='type-id-144' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='fields' type-id='type-id-145' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4160'>
        <var-decl name='live' type-id='type-id-146' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='profile' type-id='type-id-147' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4288'>
        <var-decl name='trust' type-id='type-id-148' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4800'>
        <var-decl name='outline' type-id='type-id-149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='11904'>
        <var-decl name='annotator' type-id='type-id-150' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12992'>
        <var-decl name='code' type-id='type-id-151' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13888'>
        <var-decl name='code_module' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='13952'>
        <var-decl name='hits' type-id='type-id-152' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14144'>
        <var-decl name='code_peak' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14208'>
        <var-decl name='view' type-id='type-id-137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14240'>
        <var-decl name='view_below' type-id='type-id-137' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14272'>
        <var-decl name='positions' type-id='type-id-139' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='15040'>
        <var-decl name='typing' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='15048'>
        <var-decl name='frozen' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='15072'>
        <var-decl name='message' type-id='type-id-120' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='21248'>
        <var-decl name='page_rows' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='21312'>
        <var-decl name='page_lines' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='21376'>
        <var-decl name='most_shift_columns' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_browser_options' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-143'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='report' type-id='type-id-153' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='live' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='zero' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='144'>
        <var-decl name='ascii' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-143' const='yes' id='type-id-154'/>
    <pointer-type-def type-id='type-id-154' size-in-bits='64' id='type-id-155'/>
    <pointer-type-def type-id='type-id-156' size-in-bits='64' id='type-id-146'/>
    <pointer-type-def type-id='type-id-141' size-in-bits='64' id='type-id-157'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-158'/>
    <class-decl name='live' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-156'/>
    <function-decl name='sonde_browser_new' mangled-name='sonde_browser_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_new@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-155' name='options'/>
      <parameter type-id='type-id-158' name='browser'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_browser_free' mangled-name='sonde_browser_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_free@@SONDE_0.1'>
      <parameter type-id='type-id-157' name='browser'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_browser_press' mangled-name='sonde_browser_press' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_press@@SONDE_0.1'>
      <parameter type-id='type-id-157' name='browser'/>
      <parameter type-id='type-id-31' name='key'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_browser_update' mangled-name='sonde_browser_update' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_update@@SONDE_0.1'>
      <parameter type-id='type-id-157' name='browser'/>
      <parameter type-id='type-id-22' name='last'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_browser_print' mangled-name='sonde_browser_print' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_print@@SONDE_0.1'>
      <parameter type-id='type-id-157' name='browser'/>
      <parameter type-id='type-id-33' name='rows'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <class-decl name='outline' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-149'/>
    <class-decl name='hits' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-152'/>
    <class-decl name='annotation' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-151'/>
    <class-decl name='annotator' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-150'/>
    <class-decl name='report_fields' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-145'/>
    <class-decl name='trust' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-148'/>
  </abi-instr>
  <abi-instr address-size='64' path='draw.c' language='LANG_C11'>
    <enum-decl name='sonde_style' id='type-id-160'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='SONDE_STYLE_PLAIN' value='0'/>
      <enumerator name='SONDE_STYLE_BAR' value='1'/>
      <enumerator name='SONDE_STYLE_BAR_KEY' value='2'/>
      <enumerator name='SONDE_STYLE_SELECTED' value='3'/>
      <enumerator name='SONDE_STYLE_HEADING' value='4'/>
      <enumerator name='SONDE_STYLE_FAINT' value='5'/>
      <enumerator name='SONDE_STYLE_HOT' value='6'/>
      <enumerator name='SONDE_STYLE_WARM' value='7'/>
      <enumerator name='SONDE_STYLE_WARNING' value='8'/>
      <enumerator name='SONDE_STYLE_SOURCE' value='9'/>
    </enum-decl>
    <typedef-decl name='sonde_paint_fn' type-id='type-id-161' id='type-id-162'/>
    <pointer-type-def type-id='type-id-162' size-in-bits='64' id='type-id-163'/>
    <function-decl name='sonde_browser_draw' mangled-name='sonde_browser_draw' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_browser_draw@@SONDE_0.1'>
      <parameter type-id='type-id-157' name='browser'/>
      <parameter type-id='type-id-10' name='rows'/>
      <parameter type-id='type-id-10' name='columns'/>
      <parameter type-id='type-id-163' name='paint'/>
      <parameter type-id='type-id-8' name='context'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-161'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-160'/>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-33'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='constructors.c' language='LANG_C11'>
    <class-decl name='sonde_counters_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-164'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scope' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='id' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_ring_params' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-165'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wakeup_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='aux_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mode' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='aux_mode' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler_options' size-in-bits='832' is-struct='yes' visibility='default' id='type-id-166'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scope' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='id' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='frequency_hz' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fields' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user_registers' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='stack_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='branch_types' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ring' type-id='type-id-167' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='signal' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='signal_tid' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-10' id='type-id-168'/>
    <typedef-decl name='int32_t' type-id='type-id-168' id='type-id-32'/>
    <typedef-decl name='sonde_notice_fn' type-id='type-id-68' id='type-id-169'/>
    <qualified-type-def type-id='type-id-164' const='yes' id='type-id-170'/>
    <pointer-type-def type-id='type-id-170' size-in-bits='64' id='type-id-171'/>
    <qualified-type-def type-id='type-id-165' const='yes' id='type-id-172'/>
    <pointer-type-def type-id='type-id-172' size-in-bits='64' id='type-id-167'/>
    <qualified-type-def type-id='type-id-166' const='yes' id='type-id-173'/>
    <pointer-type-def type-id='type-id-173' size-in-bits='64' id='type-id-135'/>
    <pointer-type-def type-id='type-id-107' size-in-bits='64' id='type-id-174'/>
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-14'/>
    <pointer-type-def type-id='type-id-136' size-in-bits='64' id='type-id-175'/>
    <function-decl name='sonde_counters_new' mangled-name='sonde_counters_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_new@@SONDE_0.1'>
      <parameter type-id='type-id-2' name='events'/>
      <parameter type-id='type-id-171' name='options'/>
      <parameter type-id='type-id-174' name='counters'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_new' mangled-name='sonde_sampler_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_new@@SONDE_0.1'>
      <parameter type-id='type-id-2' name='events'/>
      <parameter type-id='type-id-135' name='options'/>
      <parameter type-id='type-id-175' name='sampler'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sampler.c' language='LANG_C11'>
    <enum-decl name='pace' id='type-id-176'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='PACE_NONE' value='0'/>
      <enumerator name='PACE_PMU' value='1'/>
      <enumerator name='PACE_FREQUENCY' value='2'/>
      <enumerator name='PACE_SOFTWARE' value='3'/>
      <enumerator name='PACE_CLOCK' value='4'/>
    </enum-decl>
    <class-decl name='ring' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-177'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='params' type-id='type-id-178' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='control' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='position' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='end' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='previous_head' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='joined' type-id='type-id-180' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='acknowledge' type-id='type-id-181' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='owner' type-id='type-id-182' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='ring_params' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-178'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data_bytes' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='read_only' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='backward' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sampler_event' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-183'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='handle' type-id='type-id-182' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pace' type-id='type-id-176' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='periods' type-id='type-id-184' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='unthrottled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_branch' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-185'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='from' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='to' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_registers' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-186'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='abi' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='mask' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='type-id-187' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_ring' size-in-bits='4480' is-struct='yes' visibility='default' id='type-id-188'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='sampler' type-id='type-id-136' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-189' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tally' type-id='type-id-190' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='scratch' type-id='type-id-191' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sample' type-id='type-id-192' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='aux' type-id='type-id-193' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='chunk' type-id='type-id-194' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='parts_given' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sample' size-in-bits='2368' is-struct='yes' visibility='default' id='type-id-192'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='fields' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ip' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='pid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='tid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='cpu' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='misc' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='callchain_count' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='branch_count' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='value_count' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='raw_size_bytes' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='callchain' type-id='type-id-187' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='branches' type-id='type-id-195' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='values' type-id='type-id-196' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='raw' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='user_registers' type-id='type-id-186' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='interrupt_registers' type-id='type-id-186' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='stack' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='stack_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='stack_room_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='aux' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='aux_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='stream_id' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='addr' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='time_enabled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='time_running_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='branch_hw_index' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='weight2' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1936'>
        <var-decl name='weight3' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='data_source' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='transaction' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='physical_addr' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='cgroup' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='data_page_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='code_page_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sample_value' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-197'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler' size-in-bits='5696' is-struct='yes' visibility='default' id='type-id-198'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='set' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='events' type-id='type-id-199' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='ring' type-id='type-id-188' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5504'>
        <var-decl name='highest_frequency_hz' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5568'>
        <var-decl name='signal' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5600'>
        <var-decl name='pid' type-id='type-id-200' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__pid_t' type-id='type-id-10' id='type-id-201'/>
    <typedef-decl name='__uint16_t' type-id='type-id-97' id='type-id-202'/>
    <typedef-decl name='__uint8_t' type-id='type-id-99' id='type-id-203'/>
    <typedef-decl name='pid_t' type-id='type-id-201' id='type-id-200'/>
    <typedef-decl name='uint16_t' type-id='type-id-202' id='type-id-37'/>
    <typedef-decl name='uint8_t' type-id='type-id-203' id='type-id-204'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-12'/>
    <pointer-type-def type-id='type-id-205' size-in-bits='64' id='type-id-182'/>
    <qualified-type-def type-id='type-id-185' const='yes' id='type-id-206'/>
    <pointer-type-def type-id='type-id-206' size-in-bits='64' id='type-id-195'/>
    <qualified-type-def type-id='type-id-197' const='yes' id='type-id-207'/>
    <pointer-type-def type-id='type-id-207' size-in-bits='64' id='type-id-196'/>
    <qualified-type-def type-id='type-id-23' const='yes' id='type-id-208'/>
    <pointer-type-def type-id='type-id-208' size-in-bits='64' id='type-id-187'/>
    <qualified-type-def type-id='type-id-204' const='yes' id='type-id-209'/>
    <pointer-type-def type-id='type-id-209' size-in-bits='64' id='type-id-179'/>
    <pointer-type-def type-id='type-id-177' size-in-bits='64' id='type-id-189'/>
    <pointer-type-def type-id='type-id-210' size-in-bits='64' id='type-id-191'/>
    <pointer-type-def type-id='type-id-183' size-in-bits='64' id='type-id-199'/>
    <pointer-type-def type-id='type-id-188' size-in-bits='64' id='type-id-211'/>
    <pointer-type-def type-id='type-id-198' size-in-bits='64' id='type-id-136'/>
    <pointer-type-def type-id='type-id-204' size-in-bits='64' id='type-id-180'/>
    <pointer-type-def type-id='type-id-212' size-in-bits='64' id='type-id-181'/>
    <pointer-type-def type-id='type-id-67' size-in-bits='64' id='type-id-8'/>
    <class-decl name='backend_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-205'/>
    <class-decl name='period_log' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-184'/>
    <function-decl name='sonde_sampler_free' mangled-name='sonde_sampler_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_free@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_sampler_ring' mangled-name='sonde_sampler_ring' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_ring@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <return type-id='type-id-211'/>
    </function-decl>
    <class-decl name='aux_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-193'/>
    <class-decl name='aux_chunk' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-194'/>
    <class-decl name='sample_scratch' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-210'/>
    <class-decl name='tally' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-190'/>
    <function-type size-in-bits='64' id='type-id-212'>
      <parameter type-id='type-id-182'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sampler_control.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-10' size-in-bits='896' id='type-id-213'>
      <subrange length='28' type-id='type-id-75' id='type-id-214'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='type-id-215'/>
    <type-decl name='short int' size-in-bits='16' id='type-id-216'/>
    <class-decl name='__sigset_t' size-in-bits='1024' is-struct='yes' naming-typedef-id='type-id-217' visibility='default' id='type-id-218'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__val' type-id='type-id-219' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sigaction' size-in-bits='1216' is-struct='yes' visibility='default' id='type-id-220'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__sigaction_handler' type-id='type-id-221' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sa_mask' type-id='type-id-217' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='sa_flags' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sa_restorer' type-id='type-id-222' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='siginfo_t' size-in-bits='1024' is-struct='yes' naming-typedef-id='type-id-223' visibility='default' id='type-id-224'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_signo' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_errno' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_code' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='__pad0' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_sifields' type-id='type-id-225' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__3' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-226'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-227' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_sigval' type-id='type-id-228' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__4' size-in-bits='256' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-229'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-227' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_status' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='si_utime' type-id='type-id-230' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='si_stime' type-id='type-id-230' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-231'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-201' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-227' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-232'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_tid' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_overrun' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_sigval' type-id='type-id-228' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__7' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-233'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_band' type-id='type-id-215' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_fd' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__8' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-234'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_call_addr' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_syscall' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='_arch' type-id='type-id-71' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__6' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-235'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_lower' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_upper' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__5' size-in-bits='256' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-236'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_addr' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_addr_lsb' type-id='type-id-216' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_bounds' type-id='type-id-237' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__clock_t' type-id='type-id-215' id='type-id-230'/>
    <typedef-decl name='__sighandler_t' type-id='type-id-238' id='type-id-239'/>
    <typedef-decl name='__sigset_t' type-id='type-id-218' id='type-id-217'/>
    <typedef-decl name='__sigval_t' type-id='type-id-240' id='type-id-228'/>
    <typedef-decl name='__uid_t' type-id='type-id-71' id='type-id-227'/>
    <typedef-decl name='siginfo_t' type-id='type-id-224' id='type-id-223'/>
    <union-decl name='sigval' size-in-bits='64' visibility='default' id='type-id-240'>
      <data-member access='public'>
        <var-decl name='sival_int' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sival_ptr' type-id='type-id-8' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-221'>
      <data-member access='public'>
        <var-decl name='sa_handler' type-id='type-id-239' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sa_sigaction' type-id='type-id-241' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__1' size-in-bits='896' is-anonymous='yes' visibility='default' id='type-id-225'>
      <data-member access='public'>
        <var-decl name='_pad' type-id='type-id-213' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_kill' type-id='type-id-231' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_timer' type-id='type-id-232' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_rt' type-id='type-id-226' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigchld' type-id='type-id-229' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigfault' type-id='type-id-236' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigpoll' type-id='type-id-233' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigsys' type-id='type-id-234' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__2' size-in-bits='128' is-anonymous='yes' visibility='default' id='type-id-237'>
      <data-member access='public'>
        <var-decl name='_addr_bnd' type-id='type-id-235' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_pkey' type-id='type-id-72' visibility='default'/>
      </data-member>
    </union-decl>
    <array-type-def dimensions='1' type-id='type-id-75' size-in-bits='1024' id='type-id-219'>
      <subrange length='16' type-id='type-id-75' id='type-id-242'/>
    </array-type-def>
    <pointer-type-def type-id='type-id-22' size-in-bits='64' id='type-id-243'/>
    <qualified-type-def type-id='type-id-220' const='yes' id='type-id-244'/>
    <pointer-type-def type-id='type-id-244' size-in-bits='64' id='type-id-245'/>
    <qualified-type-def type-id='type-id-223' const='yes' id='type-id-246'/>
    <pointer-type-def type-id='type-id-246' size-in-bits='64' id='type-id-247'/>
    <qualified-type-def type-id='type-id-198' const='yes' id='type-id-248'/>
    <pointer-type-def type-id='type-id-248' size-in-bits='64' id='type-id-249'/>
    <pointer-type-def type-id='type-id-223' size-in-bits='64' id='type-id-250'/>
    <pointer-type-def type-id='type-id-251' size-in-bits='64' id='type-id-222'/>
    <pointer-type-def type-id='type-id-252' size-in-bits='64' id='type-id-238'/>
    <pointer-type-def type-id='type-id-253' size-in-bits='64' id='type-id-241'/>
    <function-decl name='sonde_sampler_start' mangled-name='sonde_sampler_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_start@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_stop' mangled-name='sonde_sampler_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_stop@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_arm' mangled-name='sonde_sampler_arm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_arm@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <parameter type-id='type-id-33' name='event'/>
      <parameter type-id='type-id-31' name='overflows'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_set_period' mangled-name='sonde_sampler_set_period' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_set_period@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <parameter type-id='type-id-33' name='event'/>
      <parameter type-id='type-id-23' name='period'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_set_frequency' mangled-name='sonde_sampler_set_frequency' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_set_frequency@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <parameter type-id='type-id-33' name='event'/>
      <parameter type-id='type-id-23' name='frequency_hz'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_overflow_event' mangled-name='sonde_overflow_event' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_overflow_event@@SONDE_0.1'>
      <parameter type-id='type-id-249' name='sampler'/>
      <parameter type-id='type-id-247' name='info'/>
      <parameter type-id='type-id-243' name='last'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_overflow_pass_on' mangled-name='sonde_overflow_pass_on' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_overflow_pass_on@@SONDE_0.1'>
      <parameter type-id='type-id-245' name='previous'/>
      <parameter type-id='type-id-250' name='info'/>
      <parameter type-id='type-id-8' name='context'/>
      <return type-id='type-id-22'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-251'>
      <return type-id='type-id-67'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-252'>
      <parameter type-id='type-id-10'/>
      <return type-id='type-id-67'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-253'>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-250'/>
      <parameter type-id='type-id-8'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sampler_ring.c' language='LANG_C11'>
    <enum-decl name='sonde_ring_state' id='type-id-254'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='SONDE_RING_RUNNING' value='0'/>
      <enumerator name='SONDE_RING_PAUSED' value='1'/>
      <enumerator name='SONDE_RING_DRAINED' value='2'/>
    </enum-decl>
    <class-decl name='sonde_record' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-255'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='misc' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size_bytes' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-179' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler_totals' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-256'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='throttle_count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-215' id='type-id-257'/>
    <typedef-decl name='int64_t' type-id='type-id-257' id='type-id-258'/>
    <qualified-type-def type-id='type-id-188' const='yes' id='type-id-259'/>
    <pointer-type-def type-id='type-id-259' size-in-bits='64' id='type-id-260'/>
    <qualified-type-def type-id='type-id-192' const='yes' id='type-id-261'/>
    <pointer-type-def type-id='type-id-261' size-in-bits='64' id='type-id-262'/>
    <pointer-type-def type-id='type-id-262' size-in-bits='64' id='type-id-263'/>
    <pointer-type-def type-id='type-id-179' size-in-bits='64' id='type-id-264'/>
    <pointer-type-def type-id='type-id-33' size-in-bits='64' id='type-id-128'/>
    <pointer-type-def type-id='type-id-255' size-in-bits='64' id='type-id-265'/>
    <pointer-type-def type-id='type-id-256' size-in-bits='64' id='type-id-266'/>
    <pointer-type-def type-id='type-id-23' size-in-bits='64' id='type-id-267'/>
    <function-decl name='sonde_ring_next' mangled-name='sonde_ring_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_next@@SONDE_0.1'>
      <parameter type-id='type-id-211' name='ring'/>
      <parameter type-id='type-id-265' name='record'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_next' mangled-name='sonde_sampler_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_next@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <parameter type-id='type-id-263' name='sample'/>
      <parameter type-id='type-id-128' name='event'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_sampler_totals' mangled-name='sonde_sampler_totals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_totals@@SONDE_0.1'>
      <parameter type-id='type-id-136' name='sampler'/>
      <parameter type-id='type-id-33' name='event'/>
      <parameter type-id='type-id-266' name='totals'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_ring_next_aux' mangled-name='sonde_ring_next_aux' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_next_aux@@SONDE_0.1'>
      <parameter type-id='type-id-211' name='ring'/>
      <parameter type-id='type-id-264' name='bytes'/>
      <parameter type-id='type-id-267' name='offset'/>
      <return type-id='type-id-258'/>
    </function-decl>
    <function-decl name='sonde_ring_pause' mangled-name='sonde_ring_pause' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_pause@@SONDE_0.1'>
      <parameter type-id='type-id-211' name='ring'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_ring_resume' mangled-name='sonde_ring_resume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_resume@@SONDE_0.1'>
      <parameter type-id='type-id-211' name='ring'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_ring_state' mangled-name='sonde_ring_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_state@@SONDE_0.1'>
      <parameter type-id='type-id-260' name='ring'/>
      <return type-id='type-id-254'/>
    </function-decl>
    <function-decl name='sonde_ring_fd' mangled-name='sonde_ring_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_fd@@SONDE_0.1'>
      <parameter type-id='type-id-260' name='ring'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_ring_wait' mangled-name='sonde_ring_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_wait@@SONDE_0.1'>
      <parameter type-id='type-id-211' name='ring'/>
      <parameter type-id='type-id-10' name='timeout_ms'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='annotate.c' language='LANG_C11'>
    <class-decl name='sonde_annotate_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-268'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='symbol' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='syntax' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='percent_limit' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='no_source' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='print_lines' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='show_samples' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='280'>
        <var-decl name='show_period' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-268' const='yes' id='type-id-269'/>
    <pointer-type-def type-id='type-id-269' size-in-bits='64' id='type-id-270'/>
    <function-decl name='sonde_annotate' mangled-name='sonde_annotate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_annotate@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-270' name='options'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='diff.c' language='LANG_C11'>
    <enum-decl name='sonde_diff_format' id='type-id-271'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='SONDE_DIFF_TEXT' value='0'/>
      <enumerator name='SONDE_DIFF_JSON' value='1'/>
      <enumerator name='SONDE_DIFF_HTML' value='2'/>
    </enum-decl>
    <class-decl name='sonde_diff_options' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-272'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='event' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='percent_limit' type-id='type-id-30' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-273' const='yes' id='type-id-274'/>
    <pointer-type-def type-id='type-id-274' size-in-bits='64' id='type-id-275'/>
    <qualified-type-def type-id='type-id-272' const='yes' id='type-id-276'/>
    <pointer-type-def type-id='type-id-276' size-in-bits='64' id='type-id-277'/>
    <pointer-type-def type-id='type-id-273' size-in-bits='64' id='type-id-278'/>
    <pointer-type-def type-id='type-id-278' size-in-bits='64' id='type-id-279'/>
    <class-decl name='sonde_diff' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-273'/>
    <function-decl name='sonde_diff_new' mangled-name='sonde_diff_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_diff_new@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='before'/>
      <parameter type-id='type-id-159' name='after'/>
      <parameter type-id='type-id-277' name='options'/>
      <parameter type-id='type-id-279' name='diff'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_diff_free' mangled-name='sonde_diff_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_diff_free@@SONDE_0.1'>
      <parameter type-id='type-id-278' name='diff'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_diff_count_growth' mangled-name='sonde_diff_count_growth' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_diff_count_growth@@SONDE_0.1'>
      <parameter type-id='type-id-275' name='diff'/>
      <parameter type-id='type-id-30' name='percent'/>
      <return type-id='type-id-33'/>
    </function-decl>
    <function-decl name='sonde_diff_write' mangled-name='sonde_diff_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_diff_write@@SONDE_0.1'>
      <parameter type-id='type-id-275' name='diff'/>
      <parameter type-id='type-id-271' name='format'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='export.c' language='LANG_C11'>
    <class-decl name='sonde_export_options' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-280'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='event' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-280' const='yes' id='type-id-281'/>
    <pointer-type-def type-id='type-id-281' size-in-bits='64' id='type-id-282'/>
    <function-decl name='sonde_export' mangled-name='sonde_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_export@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-282' name='options'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='report.c' language='LANG_C11'>
    <class-decl name='sonde_report_options' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-144'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sort' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='call_graph' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='field_separator' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='fields' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='percent_limit' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='no_children' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='392'>
        <var-decl name='show_samples' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='show_period' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='408'>
        <var-decl name='relative' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='quiet' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='424'>
        <var-decl name='stats' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='432'>
        <var-decl name='header' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='440'>
        <var-decl name='header_only' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-144' const='yes' id='type-id-283'/>
    <pointer-type-def type-id='type-id-283' size-in-bits='64' id='type-id-153'/>
    <function-decl name='sonde_report' mangled-name='sonde_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_report@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-153' name='options'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='script.c' language='LANG_C11'>
    <class-decl name='sonde_script_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-284'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='fields' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='field_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='hide_call_graph' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='nanoseconds' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='208'>
        <var-decl name='relative_time' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='216'>
        <var-decl name='delta_time' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='header' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='232'>
        <var-decl name='header_only' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='240'>
        <var-decl name='show_task_events' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='248'>
        <var-decl name='show_mmap_events' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='show_switch_events' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='show_lost_events' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-284' const='yes' id='type-id-285'/>
    <pointer-type-def type-id='type-id-285' size-in-bits='64' id='type-id-286'/>
    <function-decl name='sonde_script' mangled-name='sonde_script' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_script@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-286' name='options'/>
      <parameter type-id='type-id-10' name='fd'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='recording.c' language='LANG_C11'>
    <class-decl name='sonde_rate_change' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-287'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='event' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='cause' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='frequency_hz' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recording_description' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-288'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='format' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='arch' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='hostname' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='os_release' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='cpu_description' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='recorder_version' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='command_line' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='command_line_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='event_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='build_id_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='cpus_online' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='big_endian' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='744'>
        <var-decl name='compressed' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='752'>
        <var-decl name='has_symbols' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recording_event' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-289'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='config' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sample_fields' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='frequency_hz' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='period_sum' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recording_item' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-290'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='record' type-id='type-id-291' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sample' type-id='type-id-262' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='event' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recording_options' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-292'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='file_order' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recording_totals' size-in-bits='960' is-struct='yes' visibility='default' id='type-id-293'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='period_sum' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='throttle_count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='orphan_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unknown_records' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='unknown_features' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='first_time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='last_time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='finished' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='trace_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='trace_truncations' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='aux_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='aux_gaps' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-2' const='yes' id='type-id-294'/>
    <pointer-type-def type-id='type-id-294' size-in-bits='64' id='type-id-36'/>
    <qualified-type-def type-id='type-id-287' const='yes' id='type-id-295'/>
    <pointer-type-def type-id='type-id-295' size-in-bits='64' id='type-id-296'/>
    <qualified-type-def type-id='type-id-255' const='yes' id='type-id-297'/>
    <pointer-type-def type-id='type-id-297' size-in-bits='64' id='type-id-291'/>
    <qualified-type-def type-id='type-id-298' const='yes' id='type-id-299'/>
    <pointer-type-def type-id='type-id-299' size-in-bits='64' id='type-id-300'/>
    <qualified-type-def type-id='type-id-288' const='yes' id='type-id-301'/>
    <pointer-type-def type-id='type-id-301' size-in-bits='64' id='type-id-302'/>
    <qualified-type-def type-id='type-id-289' const='yes' id='type-id-303'/>
    <pointer-type-def type-id='type-id-303' size-in-bits='64' id='type-id-304'/>
    <qualified-type-def type-id='type-id-290' const='yes' id='type-id-305'/>
    <pointer-type-def type-id='type-id-305' size-in-bits='64' id='type-id-306'/>
    <pointer-type-def type-id='type-id-306' size-in-bits='64' id='type-id-307'/>
    <qualified-type-def type-id='type-id-292' const='yes' id='type-id-308'/>
    <pointer-type-def type-id='type-id-308' size-in-bits='64' id='type-id-309'/>
    <qualified-type-def type-id='type-id-293' const='yes' id='type-id-310'/>
    <pointer-type-def type-id='type-id-310' size-in-bits='64' id='type-id-311'/>
    <pointer-type-def type-id='type-id-298' size-in-bits='64' id='type-id-312'/>
    <pointer-type-def type-id='type-id-312' size-in-bits='64' id='type-id-313'/>
    <class-decl name='sonde_recording' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-298'/>
    <function-decl name='sonde_recording_open' mangled-name='sonde_recording_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_open@@SONDE_0.1'>
      <parameter type-id='type-id-2' name='path'/>
      <parameter type-id='type-id-309' name='options'/>
      <parameter type-id='type-id-313' name='recording'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recording_close' mangled-name='sonde_recording_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_close@@SONDE_0.1'>
      <parameter type-id='type-id-312' name='recording'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_recording_next' mangled-name='sonde_recording_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_next@@SONDE_0.1'>
      <parameter type-id='type-id-312' name='recording'/>
      <parameter type-id='type-id-307' name='item'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recording_describe' mangled-name='sonde_recording_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_describe@@SONDE_0.1'>
      <parameter type-id='type-id-312' name='recording'/>
      <return type-id='type-id-302'/>
    </function-decl>
    <function-decl name='sonde_recording_totals' mangled-name='sonde_recording_totals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_totals@@SONDE_0.1'>
      <parameter type-id='type-id-312' name='recording'/>
      <return type-id='type-id-311'/>
    </function-decl>
    <function-decl name='sonde_recording_event' mangled-name='sonde_recording_event' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_event@@SONDE_0.1'>
      <parameter type-id='type-id-312' name='recording'/>
      <parameter type-id='type-id-33' name='index'/>
      <return type-id='type-id-304'/>
    </function-decl>
    <function-decl name='sonde_recording_rate_change' mangled-name='sonde_recording_rate_change' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_rate_change@@SONDE_0.1'>
      <parameter type-id='type-id-300' name='recording'/>
      <parameter type-id='type-id-33' name='index'/>
      <return type-id='type-id-296'/>
    </function-decl>
    <function-decl name='sonde_recording_record_count' mangled-name='sonde_recording_record_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recording_record_count@@SONDE_0.1'>
      <parameter type-id='type-id-300' name='recording'/>
      <parameter type-id='type-id-128' name='position'/>
      <parameter type-id='type-id-125' name='type'/>
      <parameter type-id='type-id-267' name='count'/>
      <return type-id='type-id-22'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cs_etm.c' language='LANG_C11'>
    <class-decl name='sonde_input' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-142'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='paths' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='path_count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='symfs' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kallsyms' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='vmlinux' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='max_stack' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='no_inline' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='no_demangle' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='464'>
        <var-decl name='hide_unresolved' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='comms' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='pids' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='tids' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='dsos' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='symbols' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='cpus' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='time' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='progress' type-id='type-id-314' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='itrace' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='no_itrace' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='jobs' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='trust_code' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_options' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-315'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='buffer' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sonde_progress_fn' type-id='type-id-316' id='type-id-317'/>
    <qualified-type-def type-id='type-id-142' const='yes' id='type-id-318'/>
    <pointer-type-def type-id='type-id-318' size-in-bits='64' id='type-id-159'/>
    <qualified-type-def type-id='type-id-315' const='yes' id='type-id-319'/>
    <pointer-type-def type-id='type-id-319' size-in-bits='64' id='type-id-320'/>
    <pointer-type-def type-id='type-id-317' size-in-bits='64' id='type-id-314'/>
    <pointer-type-def type-id='type-id-321' size-in-bits='64' id='type-id-322'/>
    <function-decl name='sonde_trace_open' mangled-name='sonde_trace_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_open@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-320' name='options'/>
      <parameter type-id='type-id-322' name='trace'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-316'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-23'/>
      <parameter type-id='type-id-23'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='load.c' language='LANG_C11'>
    <enum-decl name='mark_kind' id='type-id-323'>
      <underlying-type type-id='type-id-12'/>
      <enumerator name='MARK_LOSS' value='0'/>
      <enumerator name='MARK_THROTTLE' value='1'/>
      <enumerator name='MARK_TRACE_GAP' value='2'/>
      <enumerator name='MARK_KIND_COUNT' value='3'/>
    </enum-decl>
    <class-decl name='profile_branch' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-324'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='from' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='to' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='mispredicted' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_context' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-325'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='comm' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='tid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cpu' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='event' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_event' size-in-bits='2432' is-struct='yes' visibility='default' id='type-id-326'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='attr' type-id='type-id-327' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='kept_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='kept_weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='state_weights' type-id='type-id-328' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='verdicts' type-id='type-id-329' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='exact' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_gaps' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-330'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cause' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='remedy' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_mark' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-331'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='type-id-323' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_moment' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-332'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stack' type-id='type-id-333' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_range' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-334'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='taken_count' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='module' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='size_bytes' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='instructions' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='last_bytes' type-id='type-id-204' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='296'>
        <var-decl name='ending' type-id='type-id-204' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='304'>
        <var-decl name='thumb' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_recording' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-335'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='machine' type-id='type-id-336' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='first_time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='last_time_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='moment_end' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='mark_end' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='finished' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='584'>
        <var-decl name='largest_stack_copy' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_stack' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-337'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='context' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='self' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='depth' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='sites' type-id='type-id-338' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile_trace' size-in-bits='1600' is-struct='yes' visibility='default' id='type-id-339'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='present' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='gaps' type-id='type-id-340' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='unplaced_instructions' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ranges' type-id='type-id-341' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='branches' type-id='type-id-342' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='has_branch_stacks' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='calls' type-id='type-id-343' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_frame' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-344'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='function' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dso' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='inlined' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='kernel' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_profile' size-in-bits='6016' is-struct='yes' visibility='default' id='type-id-345'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='detail' type-id='type-id-71' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sites' type-id='type-id-346' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='recordings' type-id='type-id-347' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='events' type-id='type-id-348' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='contexts' type-id='type-id-349' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='stacks' type-id='type-id-350' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='moments' type-id='type-id-351' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='marks' type-id='type-id-352' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='trace' type-id='type-id-339' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4736'>
        <var-decl name='stack_memory' type-id='type-id-353' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4992'>
        <var-decl name='context_index' type-id='type-id-354' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5184'>
        <var-decl name='stack_index' type-id='type-id-355' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5248'>
        <var-decl name='stack_index_capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5312'>
        <var-decl name='public_stack' type-id='type-id-356' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5760'>
        <var-decl name='public_frame' type-id='type-id-344' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_stack' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-356'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='event' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='comm' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='tid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='weight' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='depth' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='truncated' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__8' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-342'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-357' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-349'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-358' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-348'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-359' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__6' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-340'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-360' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__5' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-352'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-361' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__4' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-351'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-362' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__7' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-341'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-363' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-347'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-364' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__3' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-350'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-365' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-33' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='type-id-31' size-in-bits='infinite' id='type-id-338'>
      <subrange length='infinite' type-id='type-id-75' id='type-id-366'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-23' size-in-bits='256' id='type-id-328'>
      <subrange length='4' type-id='type-id-75' id='type-id-140'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-23' size-in-bits='576' id='type-id-329'>
      <subrange length='9' type-id='type-id-75' id='type-id-367'/>
    </array-type-def>
    <qualified-type-def type-id='type-id-337' const='yes' id='type-id-368'/>
    <pointer-type-def type-id='type-id-368' size-in-bits='64' id='type-id-333'/>
    <pointer-type-def type-id='type-id-369' size-in-bits='64' id='type-id-336'/>
    <pointer-type-def type-id='type-id-324' size-in-bits='64' id='type-id-357'/>
    <pointer-type-def type-id='type-id-325' size-in-bits='64' id='type-id-358'/>
    <pointer-type-def type-id='type-id-326' size-in-bits='64' id='type-id-359'/>
    <pointer-type-def type-id='type-id-330' size-in-bits='64' id='type-id-360'/>
    <pointer-type-def type-id='type-id-331' size-in-bits='64' id='type-id-361'/>
    <pointer-type-def type-id='type-id-332' size-in-bits='64' id='type-id-362'/>
    <pointer-type-def type-id='type-id-334' size-in-bits='64' id='type-id-363'/>
    <pointer-type-def type-id='type-id-335' size-in-bits='64' id='type-id-364'/>
    <pointer-type-def type-id='type-id-337' size-in-bits='64' id='type-id-370'/>
    <pointer-type-def type-id='type-id-370' size-in-bits='64' id='type-id-365'/>
    <pointer-type-def type-id='type-id-345' size-in-bits='64' id='type-id-147'/>
    <pointer-type-def type-id='type-id-147' size-in-bits='64' id='type-id-371'/>
    <pointer-type-def type-id='type-id-372' size-in-bits='64' id='type-id-355'/>
    <class-decl name='machine' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-369'/>
    <class-decl name='stack_slot' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-372'/>
    <class-decl name='arena' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-353'/>
    <class-decl name='table' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-354'/>
    <class-decl name='calls' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-343'/>
    <function-decl name='sonde_profile_load' mangled-name='sonde_profile_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_profile_load@@SONDE_0.1'>
      <parameter type-id='type-id-159' name='input'/>
      <parameter type-id='type-id-371' name='profile'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <class-decl name='sites' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-346'/>
    <class-decl name='attr' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-327'/>
  </abi-instr>
  <abi-instr address-size='64' path='profile.c' language='LANG_C11'>
    <qualified-type-def type-id='type-id-344' const='yes' id='type-id-373'/>
    <pointer-type-def type-id='type-id-373' size-in-bits='64' id='type-id-374'/>
    <qualified-type-def type-id='type-id-356' const='yes' id='type-id-375'/>
    <pointer-type-def type-id='type-id-375' size-in-bits='64' id='type-id-376'/>
    <function-decl name='sonde_profile_free' mangled-name='sonde_profile_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_profile_free@@SONDE_0.1'>
      <parameter type-id='type-id-147' name='profile'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_profile_stack' mangled-name='sonde_profile_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_profile_stack@@SONDE_0.1'>
      <parameter type-id='type-id-147' name='profile'/>
      <parameter type-id='type-id-33' name='index'/>
      <return type-id='type-id-376'/>
    </function-decl>
    <function-decl name='sonde_profile_frame' mangled-name='sonde_profile_frame' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_profile_frame@@SONDE_0.1'>
      <parameter type-id='type-id-147' name='profile'/>
      <parameter type-id='type-id-33' name='index'/>
      <parameter type-id='type-id-33' name='depth'/>
      <return type-id='type-id-374'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='recorder.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='type-id-30'/>
    <class-decl name='sonde_recorder_event_summary' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-377'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recorder_options' size-in-bits='1920' is-struct='yes' visibility='default' id='type-id-378'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='command' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='events' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='output' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='command_line' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='frequency_hz' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='period' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ring_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='call_graph' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='stack_copy_bytes' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='compression_level' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='target' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='filters' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='flags' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='branch_filter' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='clock_id' type-id='type-id-258' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='delay_ms' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='aux_ring_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='flush_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='queue_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='max_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='switch_size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='switch_interval_ms' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='max_overhead_percent' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='file_done' type-id='type-id-379' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='file_done_context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='snapshot_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='emulation' type-id='type-id-38' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_recorder_summary' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-380'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='unwound_stacks' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='complete_stacks' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='throttled_ns' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='overflowed_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='path' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='events' type-id='type-id-381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='has_trace' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='trace_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='trace_truncations' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_target' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-382'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pids' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tids' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cpus' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='cgroups' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='all_cpus' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-383' const='yes' id='type-id-384'/>
    <pointer-type-def type-id='type-id-384' size-in-bits='64' id='type-id-385'/>
    <qualified-type-def type-id='type-id-377' const='yes' id='type-id-386'/>
    <pointer-type-def type-id='type-id-386' size-in-bits='64' id='type-id-387'/>
    <qualified-type-def type-id='type-id-387' const='yes' id='type-id-388'/>
    <pointer-type-def type-id='type-id-388' size-in-bits='64' id='type-id-381'/>
    <qualified-type-def type-id='type-id-378' const='yes' id='type-id-389'/>
    <pointer-type-def type-id='type-id-389' size-in-bits='64' id='type-id-390'/>
    <qualified-type-def type-id='type-id-380' const='yes' id='type-id-391'/>
    <pointer-type-def type-id='type-id-391' size-in-bits='64' id='type-id-392'/>
    <qualified-type-def type-id='type-id-382' const='yes' id='type-id-393'/>
    <pointer-type-def type-id='type-id-393' size-in-bits='64' id='type-id-35'/>
    <pointer-type-def type-id='type-id-383' size-in-bits='64' id='type-id-394'/>
    <pointer-type-def type-id='type-id-394' size-in-bits='64' id='type-id-395'/>
    <pointer-type-def type-id='type-id-396' size-in-bits='64' id='type-id-379'/>
    <class-decl name='sonde_recorder' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-383'/>
    <function-decl name='sonde_recorder_new' mangled-name='sonde_recorder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_new@@SONDE_0.1'>
      <parameter type-id='type-id-390' name='options'/>
      <parameter type-id='type-id-395' name='recorder'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recorder_start' mangled-name='sonde_recorder_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_start@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recorder_run' mangled-name='sonde_recorder_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_run@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recorder_stop' mangled-name='sonde_recorder_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_stop@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_recorder_dump' mangled-name='sonde_recorder_dump' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_dump@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recorder_summary' mangled-name='sonde_recorder_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_summary@@SONDE_0.1'>
      <parameter type-id='type-id-385' name='recorder'/>
      <return type-id='type-id-392'/>
    </function-decl>
    <function-decl name='sonde_recorder_wait' mangled-name='sonde_recorder_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_wait@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <parameter type-id='type-id-10' name='signal'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_recorder_free' mangled-name='sonde_recorder_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_recorder_free@@SONDE_0.1'>
      <parameter type-id='type-id-394' name='recorder'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-396'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-392'/>
      <return type-id='type-id-67'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='handle.c' language='LANG_C11'>
    <class-decl name='sonde_trace_bytes' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-397'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='source' type-id='type-id-398' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size_bytes' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='follows_on' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_instruction' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-399'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size_bytes' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='function' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='function_offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dso' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_packet' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-400'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='source' type-id='type-id-398' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-179' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size_bytes' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fields' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_problem' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-401'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='gaps' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cause' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='remedy' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_source' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-402'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='protocol' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='buffer' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='index' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='id' type-id='type-id-204' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='decodable' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='sampled' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_totals' size-in-bits='576' is-struct='yes' visibility='default' id='type-id-403'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size_bytes' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='instructions' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='exceptions' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='gaps' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='unplaced_instructions' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='samples' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='wait_entries' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='invalid_entries' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='lost_samples' type-id='type-id-23' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-404' const='yes' id='type-id-405'/>
    <pointer-type-def type-id='type-id-405' size-in-bits='64' id='type-id-406'/>
    <qualified-type-def type-id='type-id-397' const='yes' id='type-id-407'/>
    <pointer-type-def type-id='type-id-407' size-in-bits='64' id='type-id-408'/>
    <pointer-type-def type-id='type-id-408' size-in-bits='64' id='type-id-409'/>
    <qualified-type-def type-id='type-id-399' const='yes' id='type-id-410'/>
    <pointer-type-def type-id='type-id-410' size-in-bits='64' id='type-id-411'/>
    <pointer-type-def type-id='type-id-411' size-in-bits='64' id='type-id-412'/>
    <qualified-type-def type-id='type-id-400' const='yes' id='type-id-413'/>
    <pointer-type-def type-id='type-id-413' size-in-bits='64' id='type-id-414'/>
    <pointer-type-def type-id='type-id-414' size-in-bits='64' id='type-id-415'/>
    <qualified-type-def type-id='type-id-401' const='yes' id='type-id-416'/>
    <pointer-type-def type-id='type-id-416' size-in-bits='64' id='type-id-417'/>
    <qualified-type-def type-id='type-id-402' const='yes' id='type-id-418'/>
    <pointer-type-def type-id='type-id-418' size-in-bits='64' id='type-id-398'/>
    <qualified-type-def type-id='type-id-403' const='yes' id='type-id-419'/>
    <pointer-type-def type-id='type-id-419' size-in-bits='64' id='type-id-420'/>
    <pointer-type-def type-id='type-id-404' size-in-bits='64' id='type-id-321'/>
    <function-decl name='sonde_trace_close' mangled-name='sonde_trace_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_close@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <return type-id='type-id-67'/>
    </function-decl>
    <function-decl name='sonde_trace_source' mangled-name='sonde_trace_source' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_source@@SONDE_0.1'>
      <parameter type-id='type-id-406' name='trace'/>
      <parameter type-id='type-id-33' name='index'/>
      <return type-id='type-id-398'/>
    </function-decl>
    <function-decl name='sonde_trace_next_bytes' mangled-name='sonde_trace_next_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_next_bytes@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-409' name='bytes'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_trace_next_packet' mangled-name='sonde_trace_next_packet' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_next_packet@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-415' name='packet'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_trace_instruction' mangled-name='sonde_trace_instruction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_instruction@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-31' name='space'/>
      <parameter type-id='type-id-31' name='flags'/>
      <parameter type-id='type-id-23' name='address'/>
      <parameter type-id='type-id-412' name='instruction'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_trace_count' mangled-name='sonde_trace_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_count@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='sonde_trace_totals' mangled-name='sonde_trace_totals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_totals@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-398' name='source'/>
      <return type-id='type-id-420'/>
    </function-decl>
    <function-decl name='sonde_trace_problem' mangled-name='sonde_trace_problem' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_problem@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-33' name='index'/>
      <return type-id='type-id-417'/>
    </function-decl>
    <class-decl name='sonde_trace' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-404'/>
  </abi-instr>
  <abi-instr address-size='64' path='handle_ranges.c' language='LANG_C11'>
    <class-decl name='sonde_trace_batch' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-421'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='source' type-id='type-id-398' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ranges' type-id='type-id-422' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='event' type-id='type-id-423' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='tid' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='space' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_event' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-424'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='detail' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='address' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_gap' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_trace_range' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-425'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='start' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='end' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='instructions' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <qualified-type-def type-id='type-id-421' const='yes' id='type-id-426'/>
    <pointer-type-def type-id='type-id-426' size-in-bits='64' id='type-id-427'/>
    <pointer-type-def type-id='type-id-427' size-in-bits='64' id='type-id-428'/>
    <qualified-type-def type-id='type-id-424' const='yes' id='type-id-429'/>
    <pointer-type-def type-id='type-id-429' size-in-bits='64' id='type-id-423'/>
    <qualified-type-def type-id='type-id-425' const='yes' id='type-id-430'/>
    <pointer-type-def type-id='type-id-430' size-in-bits='64' id='type-id-422'/>
    <function-decl name='sonde_trace_next_ranges' mangled-name='sonde_trace_next_ranges' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_trace_next_ranges@@SONDE_0.1'>
      <parameter type-id='type-id-321' name='trace'/>
      <parameter type-id='type-id-428' name='batch'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='catalogue.c' language='LANG_C11'>
    <class-decl name='sonde_list_options' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-431'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='selection' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='notice' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='notice_context' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='emulated_arch' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_listed_event' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-432'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='category' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='access' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='other_name' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='description' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='encoding' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unit' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sonde_listed_event_fn' type-id='type-id-433' id='type-id-434'/>
    <qualified-type-def type-id='type-id-431' const='yes' id='type-id-435'/>
    <pointer-type-def type-id='type-id-435' size-in-bits='64' id='type-id-436'/>
    <qualified-type-def type-id='type-id-432' const='yes' id='type-id-437'/>
    <pointer-type-def type-id='type-id-437' size-in-bits='64' id='type-id-438'/>
    <pointer-type-def type-id='type-id-434' size-in-bits='64' id='type-id-439'/>
    <function-decl name='sonde_list_events' mangled-name='sonde_list_events' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_list_events@@SONDE_0.1'>
      <parameter type-id='type-id-436' name='options'/>
      <parameter type-id='type-id-439' name='visit'/>
      <parameter type-id='type-id-8' name='context'/>
      <parameter type-id='type-id-9' name='error'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-433'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-438'/>
      <return type-id='type-id-10'/>
    </function-type>
  </abi-instr>
</abi-corpus>
