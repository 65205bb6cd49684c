"""Notes a child's priority without lowering it: beside other tests it would wait for minutes."""

import os

os.asked_for = []
os.nice = os.asked_for.append
os.sched_setscheduler = lambda pid, policy, parameters: os.asked_for.append(policy)
