:- module(wumpus_syntax_errors,
          [ syntax_error_text/3         % +Message, +File:Line:Column, -Text
          ]).

/** <module> The message for a syntax error, with the source line and a ^ under the error
*/

:- set_module(base(system)).

:- use_module(sources).

%!  syntax_error_text(+Message, +Place, -Text) is det.
%
%   The ^ is where Prolog's reader gave up, which may be just before the mistake or after it.
syntax_error_text(Message, File:Line:Column, Text) :-
    (   source_line(File, Line, Written)
    ->  once(( hint(Written, Hint) ; library_hint(File:Line, Written, Hint) ; Hint = "" )),
        excerpt(Written, Column, Shown, Indent),
        format(string(Text), '~w~w~n    ~w~n    ~*c^', [Message, Hint, Shown, Indent, 0'\s])
    ;   Text = Message
    ).

source_line(File, Line, Written) :-
    catch(source_text(File, Text), error(_, _), fail),
    split_string(Text, "\n", "\r", Lines),
    nth1(Line, Lines, Written),
    Written \== "".

hint(Written, Hint) :-
    split_string(Written, "%", "", [Code|_]),
    hint_on(Part, Hint),
    sub_string(Code, _, _, _, Part).

hint_on("\uFFFD", ". This line has a letter that is not UTF-8: save the file as UTF-8.").
hint_on("<=", ". Prolog writes `=<`, not `<=`.").
hint_on("!=", ". Prolog writes `\\=`, or `=\\=` for numbers, not `!=`.").

% The line has an operator that a library exports, and with that library's operators it can be read.
library_hint(File:Line, Written, Hint) :-
    library_exports(Library, Exports),
    once(( member(op(_, _, Name), Exports), atom(Name), \+ current_op(_, _, user:Name), sub_string(Written, _, _, _, Name) )),
    in_temporary_module(Module, true, wumpus_syntax_errors:reads_with(Exports, Module, File:Line)),
    format(string(Hint), '. This line needs the operators of a library: add `:- use_module(library(~q)).` above it.', [Library]).

:- public reads_with/3.

reads_with(Exports, Module, File:Line) :-
    forall(member(op(Priority, Type, Name), Exports), catch(op(Priority, Type, Module:Name), error(_, _), true)),
    setup_call_cleanup(open_source(File, In), reads_past(In, Module, Line), close(In)).

reads_past(In, Module, Line) :-
    catch(read_term(In, Term, [module(Module)]), error(syntax_error(_), _), IsWrong = true),
    line_count(In, Reached),
    (   Reached < Line, Term \== end_of_file -> reads_past(In, Module, Line) ; IsWrong \== true ).

% Shown is the part of a line around Column, and Indent characters of it come before that column.
excerpt(Written, Column, Shown, Indent) :-
    split_string(Written, "\t", "", Parts),         % Inside a clause, the reader counts a tab as one column.
    atomic_list_concat(Parts, ' ', Line),
    string_length(Line, Length),
    Start is max(0, min(Column, Length) - 60),
    Count is min(90, Length - Start),
    sub_string(Line, Start, Count, _, Shown),
    Indent is min(Column - 1, Length) - Start.
