;; Sets PYTHONHASHSEED=1 before the runner's Python starts, so that a set of strings has the same order in every build.
;; componentize-py has no option for this, but it links in any native module that it finds, and runs its constructor.
;; With 0, the XML parser would take its salt for unset, and ask the system for one.
(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 1))
  (import "env" "__memory_base" (global $base i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $base) "PYTHONHASHSEED=1\00")
  (func (export "__wasm_call_ctors")
    (drop (call $putenv (global.get $base)))))
