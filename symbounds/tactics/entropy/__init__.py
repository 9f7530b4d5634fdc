"""The algorithm for Shannon's inequalities, and the kernel's rules that only this area needs."""
