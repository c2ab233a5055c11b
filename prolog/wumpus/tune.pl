:- module(tune, [tune/2]).
:- forall(member(K-D, [a-0.06,b-0.6,c-1,k-3,walk-1.5,margin-2]),
   (atom_concat('T_',K,E), (getenv(E,A)->atom_number(A,V);V=D), assertz(tune(K,V)))), compile_predicates([tune/2]).
