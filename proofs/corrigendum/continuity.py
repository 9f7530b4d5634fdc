"""Section II: which direction of absolute continuity each form of the change of measure needs."""

from symbounds import *

from .notation import iid, same_support

d = Derivation("Absolute continuity")
W, Z = iid.W, iid.Z
f = declare("f", Space("W"), Space("Z").sequences)
d.assume(ForAll((W, Z), f(W, Z) >= 0))


def sides(s):
    return E(f(W, Z) * exp(-s.density), s.joint), E(f(W, Z), s.product)


changed, plain = sides(iid)
with d.assuming(iid.absolute_continuity, Defined(plain)):
    d.step(
        "II:inequality",
        changed <= plain,
        by=change_of_measure(plain, to=iid.joint),
        note="This is all that (2) and (6), and so every bound, need.",
    )
    d.step("II:equality", Eq(changed, plain), by=exact_change_of_measure(plain, to=iid.joint), given=same_support(iid))
    d.step("II:equality:one-direction", Eq(changed, plain), expect="refuted", witness="witnesses/copied-bit.json")

other = standard(prior=Distribution("Q", W))
changed, plain = sides(other)
d.step(
    "II:inequality:other-direction",
    changed <= plain,
    by=change_of_measure(plain, to=other.joint),
    given=[same_support(other), Defined(plain)],
    expect="invalid",
    note="With the added direction alone, the information density need not exist.",
)
