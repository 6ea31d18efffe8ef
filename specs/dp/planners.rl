# Every planner gives the same values. Sweeping in place, from the goal outwards, needs the fewest sweeps.
title = "Planners on a slippery grid"
gamma = 0.95
env   = gridworld(slip = 0.2, map = """
  G.........
  ..####....
  .....#.##.
  .###.#....
  .........S
""")

agent two_array = value_iteration()
agent outwards  = asynchronous_dp(order = "forward")
agent inwards   = asynchronous_dp(order = "backward")
agent modified  = modified_policy_iteration()
agent policies  = policy_iteration()
agent lp        = linear_programming()
agent root      = root_finding()

plot value_map(lp)
expect two_array.start_value == lp.start_value within 2e-8
expect outwards.start_value == lp.start_value within 2e-8
expect modified.start_value == lp.start_value within 2e-8
expect policies.start_value == lp.start_value within 2e-8
expect root.start_value == lp.start_value within 2e-8
expect outwards.sweeps < inwards.sweeps < two_array.sweeps
