"""The machine code of the CPU renderer's plain loops, for processors other than the one that runs the tests."""

import os
import re
import subprocess
import sys

import pytest
from llvmlite import binding

PRINT_CODE = """
import numba
from flipcel.render.cpu.blits import Band, Blit
from flipcel.render.cpu.plain import draw_plain
from flipcel.render.cpu.intrinsics import longs_at, words_at

@numba.njit("void(int64)", no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
def draw(address):
    n, pixels = longs_at(address), words_at(address)
    band = Band(pixels, n[0], n[1], n[2], n[3], n[4], pixels, n, pixels, 0)
    draw_plain(band, Blit(n[5], n[6], n[7], n[8], n[9], n[10]), n[11])

print(draw.inspect_llvm(draw.signatures[0]))
"""


@pytest.fixture(scope="module")
def portable_code():
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    code = subprocess.check_output([sys.executable, "-c", PRINT_CODE], env=environment, text=True)
    return re.sub(r"(?m)^target .*", "", code)


def assembly(code, triple, processor):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    try:
        target = binding.Target.from_triple(triple)
    except RuntimeError:
        pytest.skip(f"this LLVM cannot compile for {triple}")
    return target.create_target_machine(processor, opt=3).emit_assembly(binding.parse_assembly(code))


@pytest.mark.parametrize("processor", ["znver3", "haswell"])
def test_avx2_has_whole_vectors_and_no_masked_moves(portable_code, processor):
    code = assembly(portable_code, "x86_64-unknown-linux-gnu", processor)
    assert re.search(r"vpaddusb.*ymm", code)
    assert not re.findall(r"v\w*maskmov\w*|vpextr\w+", code)


def test_arm_has_whole_vectors_and_no_single_lanes(portable_code):
    code = assembly(portable_code, "aarch64-unknown-linux-gnu", "neoverse-n1")
    assert re.search(r"uqadd.*16b", code)
    assert not re.findall(r"st1\s+\{ v\d+\.s \}\[.*", code)
