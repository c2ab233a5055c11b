:- module(wumpus_constants,
          [ fitted/2,                   % ?Name, ?Value
            limit/2                     % ?Name, ?Most
          ]).

/** <module> The numbers that do not follow from the rules

No proof depends on them. They decide which gambles are taken, and how long the agent thinks.
*/

%!  fitted(?Name, ?Value) is nondet.
%
%   Guesses, fitted to the exact scores of both presets, blind and not.

% Gamble only if the expected gain is over this share of the expected loss.
fitted(margin, 0.1).
% With pit odds of `usual_odds`, each square of a region makes it this much harder to get through all of it.
fitted(closing, 0.1).
fitted(usual_odds, 0.2).
% Past a square with a breeze, the agent reaches this share of what it would reach past a calm one.
fitted(past_breeze, 0.35).
% A safe square is worth this many actions: with the wumpus dead, and with it alive.
fitted(opening_by_hit, 400).
fitted(opening_by_miss, 300).
% What an agent supposes when it is not told: the odds of a pit and of a wall on a square,
fitted(pit_odds, 0.14).
fitted(wall_odds, 0.05).
% and the odds of a cave with the usual side, of one with some more unseen rows each way, and of any other.
fitted(usual_cave, 0.6).
fitted(usual_side, 4).
fitted(larger_cave, 0.4).
fitted(unseen_rows, 4).
fitted(any_cave, 0.001).
% The odds that a larger cave ends just where the agent has bumped.
fitted(edge_odds, 0.2).

%!  limit(?Name, ?Most) is nondet.
%
%   On a large board, the most of each thing that is looked at for one decision.
limit(boards, 36).
limit(breezes, 6).              % explained together, for all squares
limit(breezes_near, 4).         % explained for one square, if there are more than that
limit(breezes_asked, 14).       % explained for pit_chance/2
limit(gambles, 16).
limit(region, 64).              % squares; a larger region counts as the whole cave
