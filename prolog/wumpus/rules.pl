:- module(wumpus_rules, [game_rule/2]).

/** <module> The public rules of the game that is being played

Every agent can call game_rule/2 without importing anything.
*/

%!  game_rule(?Name, ?Value) is nondet.
%
%   The rule Name has this Value in the current game. The answers are valid from the call of reset_agent_state/0 on. A
%   rule that is withheld from the agent has no answer. The facts below are the textbook's rules (the preset `aima`),
%   and the simulator replaces them with the rules of the game.
:- dynamic game_rule/2.

game_rule(width, 4).
game_rule(height, 4).
game_rule(pit_odds, 0.2).
game_rule(walls, 0).
game_rule(wumpuses, 1).
game_rule(golds, 1).
game_rule(arrows, 1).
game_rule(max_steps, 1000).
game_rule(home_in_corner, true).
game_rule(facing, east).
game_rule(gold_at_home, false).
game_rule(pits_share, true).
game_rule(arrow_range, 256).
game_rule(impossible_is_illegal, false).
game_rule(score_action, -1).
game_rule(score_arrow, -10).
game_rule(score_gold, 1000).
game_rule(score_death, -1000).
game_rule(score_move, 0).
game_rule(score_take, 0).
game_rule(score_kill, 0).
game_rule(score_climb, 0).
game_rule(solvable, false).
game_rule(unknown_is_illegal, true).
