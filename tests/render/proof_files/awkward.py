"""Words that are markup in some format, and formulas that are too long for any line."""

from symbounds import Derivation, Le, Symbol, define, exp, log, sqrt, symbols

MARKUP = r"50% & $x_1^2$ #1 ~ \input{nothing} } { <b>bold</b> <script>x</script> *a* `c` [l](u) | a--b \\ :smile:"
UNICODE = "Hellström’s “λ ≤ σ²” – Łoś, ñ, Ž̃, ℝ 𝔼 x₁ ≠ ½ 数学 Ж 🙂 \x1b[2J \u202e\x00"

x = Symbol("x", real=True)
many = symbols("a:z", positive=True, real=True)[:23]
total = sum(k * v**2 for k, v in enumerate(many, 1))
odd, long = Symbol("a_{%&}#数<i>", real=True), Symbol("W" * 300, real=True)
wide = define("wide", x, x**2, latex=r"\underbrace{#1\hspace{30cm}#1}_{\text{<img>}}")

d = Derivation(f"{MARKUP} {UNICODE}", f"[{'W' * 400} {MARKUP}\n\n1. {UNICODE} {'数' * 90}")
first = d.step(MARKUP, Le(0, x**2), note=f"{UNICODE} {MARKUP}")
second = d.step(UNICODE, Le(-1, x**2), by=first)
d.step("W" * 28, Le(-2, x**2), by=[first, second])
d.step("数" * 20, Le(0, odd**2))
d.step("a]b}$%", Le(0, total))
d.step("root", Le(0, sqrt(total) / (1 + total)))
d.step("nested", Le(0, exp(sqrt(1 + log(1 + sqrt(total / (1 + x**2)))))))
d.step("exponent", Le(0, (1 + x**2) ** total))
d.step("digits", Le(-(7**3000), x**2))
d.step("name", Le(0, long**2), given=long > 1)
d.step("template", Le(0, wide(x)))
d.step("hypothesis", Le(0, total), given=total > 1)
d.step("false", Le(total + x, 1), expect="refuted")

again = Derivation("The same labels again")
again.step("root", Le(0, x**4), by=second)
