"""The part of Numba and LLVM that rules need. They have no arrays to make, closures or loops worth vectorizing.

Left to itself, Numba would try some thirty passes on each function, optimize it, and optimize the whole twice more.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager

_WEB, _WEB_FEATURES = (
    "wasm32-unknown-emscripten",
    "+bulk-memory,+sign-ext,+nontrapping-fptoint,+mutable-globals",
)
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("nopython")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


class Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Optimized once, as a whole."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        _optimize(self._final_module, self._codegen._tm)

    def _finalize_final_module(self) -> None:
        """It is not loaded here, since a kernel that it calls may still be compiling."""
        self.object_file: bytes = self._codegen._tm.emit_object(self._final_module)


class WebLibrary(Library):
    """The same for WebAssembly. Kernels hold every address in 64 bits, so Numba's code suits either machine."""

    names: dict[str, str]
    """What to call each entry, by Numba's name for it."""

    def _optimize_final_module(self) -> None:
        """That waits until LLVM knows that pointers have 32 bits."""

    def _finalize_final_module(self) -> None:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        target = llvm.Target.from_triple(_WEB).create_target_machine(
            features=_WEB_FEATURES, opt=2, reloc="pic", codemodel="default"
        )
        module = llvm.parse_assembly(str(self._final_module))
        module.triple, module.data_layout = _WEB, str(target.target_data)
        for each in module.global_variables:
            if not each.is_declaration:
                each.linkage = "internal"  # WebAssembly has no common symbols.
        for old, new in self.names.items():
            module.get_function(old).name = new
        _optimize(module, target)
        self.object_file = target.emit_object(module)


def _optimize(module: Any, target: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = options.loop_interleaving = False
    builder = llvm.create_pass_builder(target, options)
    builder.getModulePassManager().run(module, builder)
