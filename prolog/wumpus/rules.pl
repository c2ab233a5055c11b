:- module(wumpus_rules, [game_rule/2]).

/** <module> The public rules of the game that is being played

Every agent can call game_rule/2 without importing anything.
*/

%!  game_rule(?Name, ?Value) is nondet.
%
%   True of the world being played, from the call of reset_agent_state/0 on. A rule that is withheld has no
%   answer. docs/agents.md lists the names.
:- dynamic game_rule/2.
