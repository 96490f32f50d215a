"""The system call filter: no new user namespaces, and none of the kernel's riskiest doors.

The program is classic BPF over `struct seccomp_data`. It is assembled here because libseccomp has
no wheels, and a runner installs without a compiler.
"""

import errno
import struct

# For each call, its number on x86-64 and on 64-bit Arm.
_CALLS = {
    "clone": (56, 220),
    "unshare": (272, 97),
    "socket": (41, 198),
    "clone3": (435, 435),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "syslog": (103, 116),
}
# The column above, and the kernel's AUDIT_ARCH constant.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000
_CLONE_NEWUSER = 0x10000000
_AF_VSOCK = 40

_REFUSED_ARGUMENTS = {
    "clone": (_IF_ANY_BIT, _CLONE_NEWUSER),
    "unshare": (_IF_ANY_BIT, _CLONE_NEWUSER),
    # A virtual machine's sockets to its host ignore network namespaces.
    "socket": (_IF_EQUAL, _AF_VSOCK),
}


def _step(code: int, operand: int, skip_if: int = 0, skip_unless: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if, skip_unless, operand)


def program(architecture: str) -> bytes:
    column, audit_architecture = ARCHITECTURES[architecture]
    # A call that seems not to exist makes libraries fall back, as glibc does from clone3, whose
    # flags a filter cannot read, to clone.
    absent = _step(_RETURN, _FAIL | errno.ENOSYS)
    allow = _step(_RETURN, _ALLOW)
    steps = [
        _step(_LOAD, _ARCHITECTURE),
        _step(_IF_EQUAL, audit_architecture, skip_if=1),
        absent,
        _step(_LOAD, _NUMBER),
        _step(_IF_AT_LEAST, _X32_CALLS, skip_unless=1),
        absent,
    ]
    for name, numbers in _CALLS.items():
        answer = [absent]
        if name in _REFUSED_ARGUMENTS:
            answer = [
                _step(_LOAD, _FIRST_ARGUMENT),
                _step(*_REFUSED_ARGUMENTS[name], skip_unless=1),
                _step(_RETURN, _FAIL | errno.EPERM),
                allow,
            ]
        steps += [_step(_IF_EQUAL, numbers[column], skip_unless=len(answer)), *answer]
    return b"".join([*steps, allow])
