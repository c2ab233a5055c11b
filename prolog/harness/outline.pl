:- module(wumpus_outline,
          [ outline/2,                  % +Path, -Items
            outline_of_text/3           % +Path, +Text, -Items
          ]).

/** <module> What a file defines and loads, found by reading it. None of it is run.
*/

:- set_module(base(system)).

:- use_module(brackets).
:- use_module(sources).

:- dynamic seen/1.

%!  outline(+Path, -Items) is det.
%
%   Items describe the file Path and the files that it loads. Each item is [File, Kind, Name], all as text. Kind is
%   `defines` or `calls` for a predicate (or a term that looks like one), `loads` for a file's base name, or `function`
%   for an arithmetic function that is declared as in Projog. A clause that cannot be read gives an item of the kind
%   `unreadable`.
outline(Path, Items) :-
    items(open_source(Path), Path, Items).

%!  outline_of_text(+Path, +Text, -Items) is det.
%
%   Items is the outline that the file Path would have if it held Text.
outline_of_text(Path, Text, Items) :-
    items(open_string(Text), Path, Items).

items(Open, Path, Items) :-
    retractall(seen(_)),
    assertz(seen(Path)),
    in_temporary_module(Module, true,
                        findall(Item, wumpus_outline:item_in(Open, Path, Module, Item), All)),
    list_to_set(All, Items).

item_in(Open, File, Module, Item) :-
    term_in(Open, Module, Term),
    catch(item(Term, File, Module, Item), error(_, _), fail).

% The file's operators are declared in Module as they are met, because later terms may need them.
term_in(Open, Module, Term) :-
    setup_call_cleanup(call(Open, Stream), next_term(Stream, Module, Term), close(Stream)).

next_term(Stream, Module, Term) :-
    (   peek_string(Stream, 2, "#!") -> skip(Stream, 0'\n) ; true ),
    repeat,
    (   at_end_of_stream(Stream)
    ->  !, fail
    ;   catch(read_term(Stream, Term, [module(Module), quasi_quotations(_)]), error(_, _), Term = '$unreadable'),
        callable(Term),
        Term \== end_of_file,
        (   Term = (:- encoding(Encoding)) -> catch(set_stream(Stream, encoding(Encoding)), error(_, _), true) ; true )
    ).

item(Term, File, Module, Item) :-
    (   Term == '$unreadable'
    ->  Item = [File, unreadable, '']
    ;   Term = (?- arithmetic_function(Function))
    ->  term_to_atom(Function, Name), Item = [File, function, Name]
    ;   ( Term = (:- Goal) ; Term = (?- Goal) )
    ->  (   sub_term(Part, Goal),
            nonvar(Part),
            (   is_list(Part), Part == Goal -> load(Part, File, Module, Item) ; directive(Part, File, Module, Item) )
        ;   call_in(Goal, File, Item)
        )
    ;   (   indicator(Term, Indicator), term_to_atom(Indicator, Name), Item = [File, defines, Name]
        ;   Term = (_ :- Body), call_in(Body, File, Item)
        ;   sub_term(Part, Term), loads(Part, Files), load(Files, File, Module, Item)
        )
    ).

call_in(Body, File, [File, calls, Name]) :-
    sub_term(Goal, Body),
    callable(Goal),
    \+ is_list(Goal),
    goal_functor(Goal, Called, Arity),
    term_to_atom(Called/Arity, Name).

directive(op(Priority, Type, Names), _, Module, _) :- op(Priority, Type, Module:Names), fail.
directive(Goal, File, Module, Item) :- loads(Goal, Files), load(Files, File, Module, Item).

indicator(Term, Indicator) :-
    (   ( Term = (Head :- _) ; Term = '=>'(Head, _) ; Term = (Head, _) ; Term = _:Head )
    ->  callable(Head), indicator(Head, Indicator)
    ;   goal_functor(Term, Name, Arity), Indicator = Name/Arity
    ).

loads(Goal, Files) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Files|_]),
    memberchk(Name, [consult, ensure_loaded, use_module, include, load_files, reexport]),
    ground(Files).

load(Files, From, Module, Item) :-
    flatten([Files], Specs),
    member(Spec, Specs),
    (   memberchk(Spec, [library(wumpus/explorer), library('wumpus/explorer')])     % explorer.pl defines these two
    ->  member(Name, ['reset_agent_state/0', 'process/2']),
        Item = [From, defines, Name]
    ;   Spec = library(_)
    ->  found(Spec, From, File),
        once(( term_in(open_source(File), Module, Term), Term = (:- module(_, _)) )),
        item(Term, File, Module, Item)
    ;   load_sibling(Spec, From, Module, Item)
    ).

load_sibling(Spec, From, _, [From, loads, Name]) :-
    format(atom(Written), '~w', [Spec]),
    file_base_name(Written, Base),
    file_name_extension(Name, _, Base).
load_sibling(Spec, From, Module, Item) :-
    found(Spec, From, File),
    \+ seen(File),
    assertz(seen(File)),
    item_in(open_source(File), File, Module, Item).

found(Spec, From, File) :-
    absolute_file_name(Spec, File, [file_type(prolog), access(read), relative_to(From), file_errors(fail)]),
    exists_file(File).
