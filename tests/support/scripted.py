"""Short matches whose seeds and moves use each of a game's controls."""

UNO_FLIP = {"game": "uno-flip", "seed": f"{3154:064x}", "options": {"target_score": 1}}
UNO_FLIP_MOVES = [
    (0, "play yellow-flip"),
    (0, "color teal"),
    (1, "draw"),
    (1, "pass"),
    (0, "play wild-draw-color teal"),
    (1, "challenge"),
    (0, "play wild teal"),
    (1, "play teal-flip"),
    (0, "draw"),
    (0, "play yellow-draw-one"),
    (0, "play red-draw-one"),
    (0, "play red-skip"),
    (0, "play green-skip uno"),
    (0, "play green-9"),
]
POWER_GRAB = {"game": "uno-power-grab", "seed": f"{3847:064x}", "options": {"target_score": 1}}
POWER_GRAB_MOVES = [
    (0, "play wild-grab yellow u"),
    (1, "play yellow-9"),
    (0, "play yellow-grab-two o bang"),
    (1, "play wild-draw-four yellow"),
    (0, "play yellow-6-n"),
    (0, "keep yellow-1-u uno"),
    (1, "draw"),
    (1, "play yellow-7"),
    (0, "play yellow-1-u"),
]
# The piles start as two nines, and the second card of seat 0 is a ten.
FLIP = {"game": "flip", "seed": "0" * 64}
RACE_SEED, RACE_MOVES = f"{10:064x}", ["play 8d 0", "play jc 1"]
EVERY_HOUSE_RULE = {
    "game": "uno",
    "seed": f"{885:064x}",
    "options": {
        "target_score": 1,
        "stacking": "higher",
        "draw_until_playable": True,
        "force_play": True,
        "jump_in": True,
        "seven_zero": True,
        "hand_size": 4,
    },
}
EVERY_HOUSE_RULE_MOVES = [
    (2, "play green-skip"),
    (1, "play green-4"),
    (2, "draw"),
    (2, "play green-5"),
    (0, "play green-0"),
    (1, "draw"),
    (1, "play green-7 2"),
    (2, "play red-7 1"),
    (0, "play red-draw-two"),
    (1, "play blue-draw-two"),
    (2, "accept"),
    (0, "play blue-3"),
    (1, "play blue-skip uno"),
    (0, "play blue-1"),
    (1, "draw"),
    (1, "play wild yellow uno"),
    (2, "play yellow-9"),
    (1, "play yellow-9"),
]
