<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libsonde-events.so.0'>
  <elf-function-symbols>
    <elf-symbol name='sonde_count_state_name' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_free' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_new' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_read' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_reset' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_start' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_counters_stop' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_events_encode' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_overflow_event' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_overflow_pass_on' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sonde_record_type_name' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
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
    <elf-symbol name='sonde_version' version='SONDE_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-1'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-2'/>
    <pointer-type-def type-id='type-id-2' size-in-bits='64' id='type-id-3'/>
    <function-decl name='sonde_version' mangled-name='sonde_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_version@@SONDE_0.1'>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='record_names.c' language='LANG_C11'>
    <typedef-decl name='__uint32_t' type-id='type-id-4' id='type-id-5'/>
    <typedef-decl name='uint32_t' type-id='type-id-5' id='type-id-6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-4'/>
    <function-decl name='sonde_record_type_name' mangled-name='sonde_record_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_record_type_name@@SONDE_0.1'>
      <parameter type-id='type-id-6' name='type'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='counters.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-7' size-in-bits='7424' id='type-id-8'>
      <subrange length='928' type-id='type-id-9' id='type-id-10'/>
    </array-type-def>
    <type-decl name='bool' size-in-bits='8' id='type-id-11'/>
    <type-decl name='long long int' size-in-bits='64' id='type-id-12'/>
    <class-decl name='counter' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='blank' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='page' type-id='type-id-15' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='counter_group' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-16'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='slots' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='first' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='end' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='grouped' type-id='type-id-11' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='perf_event_mmap_page' size-in-bits='8704' is-struct='yes' visibility='default' id='type-id-19'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='version' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='compat_version' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lock' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='index' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='time_enabled' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='time_running' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='' type-id='type-id-23' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pmc_width' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='time_shift' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='time_mult' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='time_offset' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='time_zero' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='size' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='__reserved_1' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='time_cycles' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='time_mask' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='__reserved' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8192'>
        <var-decl name='data_head' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8256'>
        <var-decl name='data_tail' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8320'>
        <var-decl name='data_offset' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8384'>
        <var-decl name='data_size' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8448'>
        <var-decl name='aux_head' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8512'>
        <var-decl name='aux_tail' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8576'>
        <var-decl name='aux_offset' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8640'>
        <var-decl name='aux_size' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_count' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-14'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='raw_value' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='enabled_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='running_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reason' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='state' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_counters' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-26'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='set' type-id='type-id-29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='counters' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='at_reset' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='groups' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='registers' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='reader' type-id='type-id-34' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cap_bit0' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1'>
        <var-decl name='cap_bit0_is_deprecated' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2'>
        <var-decl name='cap_user_rdpmc' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3'>
        <var-decl name='cap_user_time' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4'>
        <var-decl name='cap_user_time_zero' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5'>
        <var-decl name='cap_user_time_short' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6'>
        <var-decl name='cap_____res' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-32'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-18' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__s64' type-id='type-id-12' id='type-id-21'/>
    <typedef-decl name='__u16' type-id='type-id-37' id='type-id-24'/>
    <typedef-decl name='__u32' type-id='type-id-4' id='type-id-20'/>
    <typedef-decl name='__u64' type-id='type-id-38' id='type-id-22'/>
    <typedef-decl name='__u8' type-id='type-id-39' id='type-id-7'/>
    <typedef-decl name='__uint64_t' type-id='type-id-9' id='type-id-40'/>
    <typedef-decl name='pthread_t' type-id='type-id-9' id='type-id-41'/>
    <typedef-decl name='size_t' type-id='type-id-9' id='type-id-18'/>
    <typedef-decl name='uint64_t' type-id='type-id-40' id='type-id-25'/>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-23'>
      <data-member access='public'>
        <var-decl name='capabilities' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='' type-id='type-id-35' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unsigned char' size-in-bits='8' id='type-id-39'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-9'/>
    <type-decl name='unsigned long long int' size-in-bits='64' id='type-id-38'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-37'/>
    <pointer-type-def type-id='type-id-42' size-in-bits='64' id='type-id-27'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-44'/>
    <pointer-type-def type-id='type-id-44' size-in-bits='64' id='type-id-17'/>
    <qualified-type-def type-id='type-id-45' const='yes' id='type-id-46'/>
    <pointer-type-def type-id='type-id-46' size-in-bits='64' id='type-id-33'/>
    <pointer-type-def type-id='type-id-13' size-in-bits='64' id='type-id-30'/>
    <pointer-type-def type-id='type-id-16' size-in-bits='64' id='type-id-36'/>
    <pointer-type-def type-id='type-id-19' size-in-bits='64' id='type-id-15'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-34'/>
    <pointer-type-def type-id='type-id-14' size-in-bits='64' id='type-id-31'/>
    <pointer-type-def type-id='type-id-26' size-in-bits='64' id='type-id-47'/>
    <type-decl name='void' id='type-id-48'/>
    <class-decl name='backend' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-42'/>
    <function-decl name='sonde_counters_free' mangled-name='sonde_counters_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_free@@SONDE_0.1'>
      <parameter type-id='type-id-47' name='counters'/>
      <return type-id='type-id-48'/>
    </function-decl>
    <class-decl name='event_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-28'/>
    <class-decl name='event_slot' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-43'/>
    <class-decl name='event_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-29'/>
    <class-decl name='user_registers' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-45'/>
  </abi-instr>
  <abi-instr address-size='64' path='counters_read.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='type-id-49'/>
    <qualified-type-def type-id='type-id-26' const='yes' id='type-id-50'/>
    <pointer-type-def type-id='type-id-50' size-in-bits='64' id='type-id-51'/>
    <function-decl name='sonde_counters_start' mangled-name='sonde_counters_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_start@@SONDE_0.1'>
      <parameter type-id='type-id-47' name='counters'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_counters_stop' mangled-name='sonde_counters_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_stop@@SONDE_0.1'>
      <parameter type-id='type-id-47' name='counters'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_counters_read' mangled-name='sonde_counters_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_read@@SONDE_0.1'>
      <parameter type-id='type-id-51' name='counters'/>
      <parameter type-id='type-id-31' name='counts'/>
      <parameter type-id='type-id-18' name='capacity'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_counters_reset' mangled-name='sonde_counters_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_reset@@SONDE_0.1'>
      <parameter type-id='type-id-47' name='counters'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_count_state_name' mangled-name='sonde_count_state_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_count_state_name@@SONDE_0.1'>
      <parameter type-id='type-id-6' name='state'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='encode.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-1' size-in-bits='2048' id='type-id-52'>
      <subrange length='256' type-id='type-id-9' id='type-id-53'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-1' size-in-bits='4096' id='type-id-54'>
      <subrange length='512' type-id='type-id-9' id='type-id-55'/>
    </array-type-def>
    <class-decl name='perf_event_attr' size-in-bits='1024' is-struct='yes' visibility='default' id='type-id-56'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='size' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='config' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='' type-id='type-id-57' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='sample_type' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='read_format' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='disabled' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='321'>
        <var-decl name='inherit' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='322'>
        <var-decl name='pinned' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='323'>
        <var-decl name='exclusive' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='324'>
        <var-decl name='exclude_user' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='325'>
        <var-decl name='exclude_kernel' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='326'>
        <var-decl name='exclude_hv' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='327'>
        <var-decl name='exclude_idle' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='mmap' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='329'>
        <var-decl name='comm' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='330'>
        <var-decl name='freq' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='331'>
        <var-decl name='inherit_stat' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='332'>
        <var-decl name='enable_on_exec' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='333'>
        <var-decl name='task' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='334'>
        <var-decl name='watermark' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='335'>
        <var-decl name='precise_ip' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='337'>
        <var-decl name='mmap_data' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='338'>
        <var-decl name='sample_id_all' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='339'>
        <var-decl name='exclude_host' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='340'>
        <var-decl name='exclude_guest' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='341'>
        <var-decl name='exclude_callchain_kernel' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='342'>
        <var-decl name='exclude_callchain_user' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='343'>
        <var-decl name='mmap2' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='344'>
        <var-decl name='comm_exec' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='345'>
        <var-decl name='use_clockid' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='346'>
        <var-decl name='context_switch' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='347'>
        <var-decl name='write_backward' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='348'>
        <var-decl name='namespaces' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='349'>
        <var-decl name='ksymbol' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='350'>
        <var-decl name='bpf_event' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='351'>
        <var-decl name='aux_output' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='cgroup' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='353'>
        <var-decl name='text_poke' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='354'>
        <var-decl name='build_id' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='355'>
        <var-decl name='inherit_thread' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='356'>
        <var-decl name='remove_on_exec' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='357'>
        <var-decl name='sigtrap' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='358'>
        <var-decl name='__reserved_1' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='bp_type' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='' type-id='type-id-59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='' type-id='type-id-60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='branch_sample_type' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='sample_regs_user' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='sample_stack_user' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='clockid' type-id='type-id-61' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='sample_regs_intr' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='aux_watermark' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='sample_max_stack' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='880'>
        <var-decl name='__reserved_2' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='aux_sample_size' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='__reserved_3' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='sig_data' type-id='type-id-22' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_error' size-in-bits='6176' is-struct='yes' visibility='default' id='type-id-62'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='message' type-id='type-id-54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4128'>
        <var-decl name='remedy' type-id='type-id-52' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__s32' type-id='type-id-49' id='type-id-61'/>
    <union-decl name='__anonymous_union__1' size-in-bits='32' is-anonymous='yes' visibility='default' id='type-id-58'>
      <data-member access='public'>
        <var-decl name='wakeup_events' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='wakeup_watermark' type-id='type-id-20' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__2' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-59'>
      <data-member access='public'>
        <var-decl name='bp_addr' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='kprobe_func' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='uprobe_path' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='config1' type-id='type-id-22' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__3' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-60'>
      <data-member access='public'>
        <var-decl name='bp_len' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='kprobe_addr' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='probe_offset' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='config2' type-id='type-id-22' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-57'>
      <data-member access='public'>
        <var-decl name='sample_period' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sample_freq' type-id='type-id-22' visibility='default'/>
      </data-member>
    </union-decl>
    <pointer-type-def type-id='type-id-56' size-in-bits='64' id='type-id-63'/>
    <pointer-type-def type-id='type-id-62' size-in-bits='64' id='type-id-64'/>
    <function-decl name='sonde_events_encode' mangled-name='sonde_events_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_events_encode@@SONDE_0.1'>
      <parameter type-id='type-id-3' name='events'/>
      <parameter type-id='type-id-63' name='attrs'/>
      <parameter type-id='type-id-18' name='attr_size'/>
      <parameter type-id='type-id-18' name='capacity'/>
      <parameter type-id='type-id-64' name='error'/>
      <return type-id='type-id-49'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='constructors.c' language='LANG_C11'>
    <class-decl name='sonde_counters_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-65'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scope' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='id' type-id='type-id-66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='notice' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='notice_context' type-id='type-id-68' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_ring_params' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-69'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='wakeup_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='aux_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mode' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='aux_mode' type-id='type-id-6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler_options' size-in-bits='832' is-struct='yes' visibility='default' id='type-id-70'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='scope' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='id' type-id='type-id-66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='backend' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='period' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='frequency_hz' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fields' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user_registers' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='stack_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='branch_types' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='ring' type-id='type-id-71' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='signal' type-id='type-id-66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='signal_tid' type-id='type-id-66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='notice' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='notice_context' type-id='type-id-68' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-49' id='type-id-72'/>
    <typedef-decl name='int32_t' type-id='type-id-72' id='type-id-66'/>
    <typedef-decl name='sonde_notice_fn' type-id='type-id-73' id='type-id-74'/>
    <qualified-type-def type-id='type-id-65' const='yes' id='type-id-75'/>
    <pointer-type-def type-id='type-id-75' size-in-bits='64' id='type-id-76'/>
    <qualified-type-def type-id='type-id-69' const='yes' id='type-id-77'/>
    <pointer-type-def type-id='type-id-77' size-in-bits='64' id='type-id-71'/>
    <qualified-type-def type-id='type-id-70' const='yes' id='type-id-78'/>
    <pointer-type-def type-id='type-id-78' size-in-bits='64' id='type-id-79'/>
    <pointer-type-def type-id='type-id-47' size-in-bits='64' id='type-id-80'/>
    <pointer-type-def type-id='type-id-74' size-in-bits='64' id='type-id-67'/>
    <pointer-type-def type-id='type-id-81' size-in-bits='64' id='type-id-82'/>
    <function-decl name='sonde_counters_new' mangled-name='sonde_counters_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_counters_new@@SONDE_0.1'>
      <parameter type-id='type-id-3' name='events'/>
      <parameter type-id='type-id-76' name='options'/>
      <parameter type-id='type-id-80' name='counters'/>
      <parameter type-id='type-id-64' name='error'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_new' mangled-name='sonde_sampler_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_new@@SONDE_0.1'>
      <parameter type-id='type-id-3' name='events'/>
      <parameter type-id='type-id-79' name='options'/>
      <parameter type-id='type-id-82' name='sampler'/>
      <parameter type-id='type-id-64' name='error'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-73'>
      <parameter type-id='type-id-68'/>
      <parameter type-id='type-id-3'/>
      <return type-id='type-id-48'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sampler.c' language='LANG_C11'>
    <enum-decl name='pace' id='type-id-83'>
      <underlying-type type-id='type-id-84'/>
      <enumerator name='PACE_NONE' value='0'/>
      <enumerator name='PACE_PMU' value='1'/>
      <enumerator name='PACE_FREQUENCY' value='2'/>
      <enumerator name='PACE_SOFTWARE' value='3'/>
      <enumerator name='PACE_CLOCK' value='4'/>
    </enum-decl>
    <class-decl name='ring' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-85'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='params' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='control' type-id='type-id-68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='type-id-87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='position' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='end' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='previous_head' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='joined' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='acknowledge' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='owner' type-id='type-id-90' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='ring_params' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-86'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data_bytes' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='read_only' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='backward' type-id='type-id-11' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sampler_event' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='handle' type-id='type-id-90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pace' type-id='type-id-83' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='periods' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='period' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='samples' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='unthrottled_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_branch' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-93'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='from' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='to' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='type-id-25' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_registers' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-94'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='abi' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='mask' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='type-id-95' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_ring' size-in-bits='4480' is-struct='yes' visibility='default' id='type-id-96'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='sampler' type-id='type-id-81' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tally' type-id='type-id-98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='scratch' type-id='type-id-99' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sample' type-id='type-id-100' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3520'>
        <var-decl name='aux' type-id='type-id-101' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3968'>
        <var-decl name='chunk' type-id='type-id-102' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='parts_given' type-id='type-id-18' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sample' size-in-bits='2368' is-struct='yes' visibility='default' id='type-id-100'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='fields' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ip' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='time_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='period' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='pid' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='tid' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='cpu' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='misc' type-id='type-id-103' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='callchain_count' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='branch_count' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='value_count' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='raw_size_bytes' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='callchain' type-id='type-id-95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='branches' type-id='type-id-104' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='values' type-id='type-id-105' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='raw' type-id='type-id-87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='user_registers' type-id='type-id-94' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='interrupt_registers' type-id='type-id-94' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='stack' type-id='type-id-87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='stack_size_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='stack_room_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='aux' type-id='type-id-87' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='aux_size_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='stream_id' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='addr' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='time_enabled_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='time_running_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='branch_hw_index' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='weight' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='weight2' type-id='type-id-103' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1936'>
        <var-decl name='weight3' type-id='type-id-103' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='data_source' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='transaction' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='physical_addr' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='cgroup' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='data_page_size_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='code_page_size_bytes' type-id='type-id-25' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sample_value' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-106'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost' type-id='type-id-25' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler' size-in-bits='5696' is-struct='yes' visibility='default' id='type-id-107'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='set' type-id='type-id-29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='events' type-id='type-id-108' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='ring' type-id='type-id-96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5504'>
        <var-decl name='highest_frequency_hz' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5568'>
        <var-decl name='signal' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5600'>
        <var-decl name='pid' type-id='type-id-109' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__pid_t' type-id='type-id-49' id='type-id-110'/>
    <typedef-decl name='__uint16_t' type-id='type-id-37' id='type-id-111'/>
    <typedef-decl name='__uint8_t' type-id='type-id-39' id='type-id-112'/>
    <typedef-decl name='pid_t' type-id='type-id-110' id='type-id-109'/>
    <typedef-decl name='uint16_t' type-id='type-id-111' id='type-id-103'/>
    <typedef-decl name='uint8_t' type-id='type-id-112' id='type-id-113'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-84'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-90'/>
    <qualified-type-def type-id='type-id-93' const='yes' id='type-id-115'/>
    <pointer-type-def type-id='type-id-115' size-in-bits='64' id='type-id-104'/>
    <qualified-type-def type-id='type-id-106' const='yes' id='type-id-116'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-105'/>
    <qualified-type-def type-id='type-id-25' const='yes' id='type-id-117'/>
    <pointer-type-def type-id='type-id-117' size-in-bits='64' id='type-id-95'/>
    <qualified-type-def type-id='type-id-113' const='yes' id='type-id-118'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-87'/>
    <pointer-type-def type-id='type-id-85' size-in-bits='64' id='type-id-97'/>
    <pointer-type-def type-id='type-id-119' size-in-bits='64' id='type-id-99'/>
    <pointer-type-def type-id='type-id-91' size-in-bits='64' id='type-id-108'/>
    <pointer-type-def type-id='type-id-96' size-in-bits='64' id='type-id-120'/>
    <pointer-type-def type-id='type-id-107' size-in-bits='64' id='type-id-81'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-88'/>
    <pointer-type-def type-id='type-id-121' size-in-bits='64' id='type-id-89'/>
    <pointer-type-def type-id='type-id-48' size-in-bits='64' id='type-id-68'/>
    <class-decl name='backend_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-114'/>
    <class-decl name='period_log' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-92'/>
    <function-decl name='sonde_sampler_free' mangled-name='sonde_sampler_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_free@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <return type-id='type-id-48'/>
    </function-decl>
    <function-decl name='sonde_sampler_ring' mangled-name='sonde_sampler_ring' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_ring@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <return type-id='type-id-120'/>
    </function-decl>
    <class-decl name='aux_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-101'/>
    <class-decl name='aux_chunk' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-102'/>
    <class-decl name='sample_scratch' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-119'/>
    <class-decl name='tally' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-98'/>
    <function-type size-in-bits='64' id='type-id-121'>
      <parameter type-id='type-id-90'/>
      <return type-id='type-id-48'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sampler_control.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-49' size-in-bits='896' id='type-id-122'>
      <subrange length='28' type-id='type-id-9' id='type-id-123'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='type-id-124'/>
    <type-decl name='short int' size-in-bits='16' id='type-id-125'/>
    <class-decl name='__sigset_t' size-in-bits='1024' is-struct='yes' naming-typedef-id='type-id-126' visibility='default' id='type-id-127'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__val' type-id='type-id-128' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sigaction' size-in-bits='1216' is-struct='yes' visibility='default' id='type-id-129'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__sigaction_handler' type-id='type-id-130' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sa_mask' type-id='type-id-126' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='sa_flags' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sa_restorer' type-id='type-id-131' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='siginfo_t' size-in-bits='1024' is-struct='yes' naming-typedef-id='type-id-132' visibility='default' id='type-id-133'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_signo' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_errno' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_code' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='__pad0' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_sifields' type-id='type-id-134' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__3' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-135'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-110' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-136' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_sigval' type-id='type-id-137' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__4' size-in-bits='256' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-138'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-110' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-136' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_status' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='si_utime' type-id='type-id-139' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='si_stime' type-id='type-id-139' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='64' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-140'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_pid' type-id='type-id-110' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_uid' type-id='type-id-136' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-141'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_tid' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='si_overrun' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_sigval' type-id='type-id-137' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__7' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-142'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_band' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_fd' type-id='type-id-49' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__8' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-143'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_call_addr' type-id='type-id-68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_syscall' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='_arch' type-id='type-id-4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__6' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-144'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_lower' type-id='type-id-68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_upper' type-id='type-id-68' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__5' size-in-bits='256' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-145'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='si_addr' type-id='type-id-68' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='si_addr_lsb' type-id='type-id-125' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_bounds' type-id='type-id-146' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__clock_t' type-id='type-id-124' id='type-id-139'/>
    <typedef-decl name='__sighandler_t' type-id='type-id-147' id='type-id-148'/>
    <typedef-decl name='__sigset_t' type-id='type-id-127' id='type-id-126'/>
    <typedef-decl name='__sigval_t' type-id='type-id-149' id='type-id-137'/>
    <typedef-decl name='__uid_t' type-id='type-id-4' id='type-id-136'/>
    <typedef-decl name='siginfo_t' type-id='type-id-133' id='type-id-132'/>
    <union-decl name='sigval' size-in-bits='64' visibility='default' id='type-id-149'>
      <data-member access='public'>
        <var-decl name='sival_int' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sival_ptr' type-id='type-id-68' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='64' is-anonymous='yes' visibility='default' id='type-id-130'>
      <data-member access='public'>
        <var-decl name='sa_handler' type-id='type-id-148' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='sa_sigaction' type-id='type-id-150' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__1' size-in-bits='896' is-anonymous='yes' visibility='default' id='type-id-134'>
      <data-member access='public'>
        <var-decl name='_pad' type-id='type-id-122' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_kill' type-id='type-id-140' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_timer' type-id='type-id-141' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_rt' type-id='type-id-135' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigchld' type-id='type-id-138' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigfault' type-id='type-id-145' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigpoll' type-id='type-id-142' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_sigsys' type-id='type-id-143' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__2' size-in-bits='128' is-anonymous='yes' visibility='default' id='type-id-146'>
      <data-member access='public'>
        <var-decl name='_addr_bnd' type-id='type-id-144' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='_pkey' type-id='type-id-5' visibility='default'/>
      </data-member>
    </union-decl>
    <array-type-def dimensions='1' type-id='type-id-9' size-in-bits='1024' id='type-id-128'>
      <subrange length='16' type-id='type-id-9' id='type-id-151'/>
    </array-type-def>
    <pointer-type-def type-id='type-id-11' size-in-bits='64' id='type-id-152'/>
    <qualified-type-def type-id='type-id-129' const='yes' id='type-id-153'/>
    <pointer-type-def type-id='type-id-153' size-in-bits='64' id='type-id-154'/>
    <qualified-type-def type-id='type-id-132' const='yes' id='type-id-155'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-156'/>
    <qualified-type-def type-id='type-id-107' const='yes' id='type-id-157'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-158'/>
    <pointer-type-def type-id='type-id-132' size-in-bits='64' id='type-id-159'/>
    <pointer-type-def type-id='type-id-160' size-in-bits='64' id='type-id-131'/>
    <pointer-type-def type-id='type-id-161' size-in-bits='64' id='type-id-147'/>
    <pointer-type-def type-id='type-id-162' size-in-bits='64' id='type-id-150'/>
    <function-decl name='sonde_sampler_start' mangled-name='sonde_sampler_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_start@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_stop' mangled-name='sonde_sampler_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_stop@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_arm' mangled-name='sonde_sampler_arm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_arm@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <parameter type-id='type-id-18' name='event'/>
      <parameter type-id='type-id-6' name='overflows'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_set_period' mangled-name='sonde_sampler_set_period' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_set_period@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <parameter type-id='type-id-18' name='event'/>
      <parameter type-id='type-id-25' name='period'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_set_frequency' mangled-name='sonde_sampler_set_frequency' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_set_frequency@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <parameter type-id='type-id-18' name='event'/>
      <parameter type-id='type-id-25' name='frequency_hz'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_overflow_event' mangled-name='sonde_overflow_event' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_overflow_event@@SONDE_0.1'>
      <parameter type-id='type-id-158' name='sampler'/>
      <parameter type-id='type-id-156' name='info'/>
      <parameter type-id='type-id-152' name='last'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_overflow_pass_on' mangled-name='sonde_overflow_pass_on' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_overflow_pass_on@@SONDE_0.1'>
      <parameter type-id='type-id-154' name='previous'/>
      <parameter type-id='type-id-159' name='info'/>
      <parameter type-id='type-id-68' name='context'/>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-160'>
      <return type-id='type-id-48'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-161'>
      <parameter type-id='type-id-49'/>
      <return type-id='type-id-48'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-162'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-159'/>
      <parameter type-id='type-id-68'/>
      <return type-id='type-id-48'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='sampler_ring.c' language='LANG_C11'>
    <enum-decl name='sonde_ring_state' id='type-id-163'>
      <underlying-type type-id='type-id-84'/>
      <enumerator name='SONDE_RING_RUNNING' value='0'/>
      <enumerator name='SONDE_RING_PAUSED' value='1'/>
      <enumerator name='SONDE_RING_DRAINED' value='2'/>
    </enum-decl>
    <class-decl name='sonde_record' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-164'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='misc' type-id='type-id-103' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size_bytes' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-87' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sonde_sampler_totals' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-165'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lost_samples' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='throttled_ns' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='throttle_count' type-id='type-id-25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-124' id='type-id-166'/>
    <typedef-decl name='int64_t' type-id='type-id-166' id='type-id-167'/>
    <qualified-type-def type-id='type-id-96' const='yes' id='type-id-168'/>
    <pointer-type-def type-id='type-id-168' size-in-bits='64' id='type-id-169'/>
    <qualified-type-def type-id='type-id-100' const='yes' id='type-id-170'/>
    <pointer-type-def type-id='type-id-170' size-in-bits='64' id='type-id-171'/>
    <pointer-type-def type-id='type-id-171' size-in-bits='64' id='type-id-172'/>
    <pointer-type-def type-id='type-id-87' size-in-bits='64' id='type-id-173'/>
    <pointer-type-def type-id='type-id-18' size-in-bits='64' id='type-id-174'/>
    <pointer-type-def type-id='type-id-164' size-in-bits='64' id='type-id-175'/>
    <pointer-type-def type-id='type-id-165' size-in-bits='64' id='type-id-176'/>
    <pointer-type-def type-id='type-id-25' size-in-bits='64' id='type-id-177'/>
    <function-decl name='sonde_ring_next' mangled-name='sonde_ring_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_next@@SONDE_0.1'>
      <parameter type-id='type-id-120' name='ring'/>
      <parameter type-id='type-id-175' name='record'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_next' mangled-name='sonde_sampler_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_next@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <parameter type-id='type-id-172' name='sample'/>
      <parameter type-id='type-id-174' name='event'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_sampler_totals' mangled-name='sonde_sampler_totals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_sampler_totals@@SONDE_0.1'>
      <parameter type-id='type-id-81' name='sampler'/>
      <parameter type-id='type-id-18' name='event'/>
      <parameter type-id='type-id-176' name='totals'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_ring_next_aux' mangled-name='sonde_ring_next_aux' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_next_aux@@SONDE_0.1'>
      <parameter type-id='type-id-120' name='ring'/>
      <parameter type-id='type-id-173' name='bytes'/>
      <parameter type-id='type-id-177' name='offset'/>
      <return type-id='type-id-167'/>
    </function-decl>
    <function-decl name='sonde_ring_pause' mangled-name='sonde_ring_pause' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_pause@@SONDE_0.1'>
      <parameter type-id='type-id-120' name='ring'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_ring_resume' mangled-name='sonde_ring_resume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_resume@@SONDE_0.1'>
      <parameter type-id='type-id-120' name='ring'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_ring_state' mangled-name='sonde_ring_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_state@@SONDE_0.1'>
      <parameter type-id='type-id-169' name='ring'/>
      <return type-id='type-id-163'/>
    </function-decl>
    <function-decl name='sonde_ring_fd' mangled-name='sonde_ring_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_fd@@SONDE_0.1'>
      <parameter type-id='type-id-169' name='ring'/>
      <return type-id='type-id-49'/>
    </function-decl>
    <function-decl name='sonde_ring_wait' mangled-name='sonde_ring_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sonde_ring_wait@@SONDE_0.1'>
      <parameter type-id='type-id-120' name='ring'/>
      <parameter type-id='type-id-49' name='timeout_ms'/>
      <return type-id='type-id-49'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
